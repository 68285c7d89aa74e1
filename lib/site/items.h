/* The site's lists, reached through their kinds of line. In a site_copy(), members may also be set directly,
 * and items removed with list_remove(). */
#ifndef SITE_ITEMS_H
#define SITE_ITEMS_H

#include "site/keys.h"

/* Every kind but nodes and account_lines, in the order of printing. NULL past the last. */
const struct line_kind *line_kind_at(size_t index);

size_t items_count(const struct site *site, const struct line_kind *kind);
void *items_at(const struct site *site, const struct line_kind *kind, size_t index);
/* Appends an item with its kind's defaults, which moves the others. Set its name next. */
void *site_add(struct site *site, const struct line_kind *kind);
/* One that is in no list. */
void *item_blank(const struct line_kind *kind);

/* These return what is wrong, or NULL. */
const char *item_set(const struct line_kind *kind, void *item, const char *key, const char *value);
/* The same, and what follows from it, such as the indexes of its nodes. An empty value or -1 clears a limit.
 */
const char *site_set(struct site *site, const struct line_kind *kind, void *item, const char *key,
                     const char *value);
/* Finds the item's nodes, and runs its kind's finish(). With `refold`, also tidies its host list. */
const char *item_finish(struct site *site, const struct line_kind *kind, void *item, bool refold);
/* Appends the keys from `keys` on whose values are not those of `blank`. */
void item_print(struct buf *out, const struct key_row *keys, const void *item, const void *blank);

#endif
