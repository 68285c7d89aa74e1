/* Changing a site_copy(), as sacctmgr and scontrol update do. Members may also be set directly, and items
 * removed with list_remove(). Functions that return text return what is wrong, or NULL. */
#ifndef SITE_EDIT_H
#define SITE_EDIT_H

#include "site/keys.h"

/* Appends an item with its kind's defaults, which moves the others. Set its name next. Not for nodes,
 * nor for what site/account_rows.h adds. */
void *site_add(struct site *site, const struct line_kind *kind);

/* Sets one key of a QoS, association, user, partition or reservation, and what follows from it, such as the
 * indexes of its nodes. An empty value or -1 clears a limit. */
const char *site_set(struct site *site, const struct line_kind *kind, void *item, const char *key,
                     const char *value);
const char *site_set_node(struct node *node, const char *key, const char *value);
/* A cluster-wide setting. Only this makes a change to one last. */
const char *site_set_setting(struct site *site, const char *key, const char *value);

#endif
