/* The site's lists, reached through their kinds of line. */
#ifndef SITE_ITEMS_H
#define SITE_ITEMS_H

#include "site/keys.h"

/* Every kind but nodes and account_lines, in the order of printing. NULL past the last. */
const struct line_kind *line_kind_at(size_t index);

size_t items_count(const struct site *site, const struct line_kind *kind);
void *items_at(const struct site *site, const struct line_kind *kind, size_t index);
/* One that is in no list. */
void *item_blank(const struct line_kind *kind);

/* These return what is wrong, or NULL. */
const char *item_set(const struct line_kind *kind, void *item, const char *key, const char *value);
/* Finds the item's nodes, and runs its kind's finish(). With `refold`, also tidies its host list. */
const char *item_finish(struct site *site, const struct line_kind *kind, void *item, bool refold);
/* Appends the keys from `keys` on whose values are not those of `blank`. */
void item_print(struct buf *out, const struct key_row *keys, const void *item, const void *blank);

#endif
