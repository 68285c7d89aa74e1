/* Host lists such as node[01-03,07],gpu01. */
#ifndef BASE_HOSTLIST_H
#define BASE_HOSTLIST_H

#include "base/text.h"

enum { HOSTLIST_MAX_HOSTS = 1 << 20, HOSTLIST_MAX_RANGE = 1 << 16 };

/* Appends the names in order. False if the list is malformed or too long; `bad_part` (may be NULL) then
 * gets the offending range, or NULL if no one range is at fault. */
bool hostlist_expand(const char *list, struct strings *names, const char **bad_part);
/* The same without keeping the names: each lasts until `visit` returns. Also false once `visit` is. */
typedef bool host_visitor(const char *name, void *context);
bool hostlist_visit(const char *list, host_visitor *visit, void *context, const char **bad_part);
/* Folds neighbours and keeps the order. */
const char *hostlist_fold(const struct strings *names);
/* By prefix, then by number. */
int hostlist_compare(const char *one, const char *other);
void hostlist_sort(struct strings *names);

#endif
