/* Format 1, which kept most of every row in a packed record, and the way from there. */
#ifndef STORE_FORMAT1_H
#define STORE_FORMAT1_H

#include "base/record.h"
#include "store/store.h"

/* As record_unpack(), but it takes a packed record too: the call log and the spools may still have some. */
void format1_unpack(const struct member *members, void *record, const char *packed);

bool format1_is_on_page(const char *page, size_t length);
/* That are running, as far as its records say. */
bool format1_has_real_jobs(struct store *store);
/* Renames each table T to old_T. */
void format1_set_aside(struct store *store);
/* Fills today's tables from those, and drops them. */
void format1_migrate(struct store *store);

#endif
