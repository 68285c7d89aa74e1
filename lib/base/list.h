/* Growable typed arrays in pool memory. A zeroed list is empty. A list grows in the pool of its first item.
 */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stddef.h>
#include <stdint.h>

#include "base/pool.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* As in `struct shares { LIST_OF(struct share); };` */
#define LIST_OF(type) \
    type *items;      \
    size_t count;     \
    size_t capacity

void *list_reserve(void *items, size_t count, size_t *capacity, size_t item_size);
void list_open_gap(void *items, size_t count, size_t index, size_t item_size);
void list_close_gap(void *items, size_t *count, size_t index, size_t item_size);

/* These evaluate `list` more than once. */
#define list_add(list, ...)                                                                                \
    ((list)->items = list_reserve((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)
#define list_insert(list, index, value)                                                                \
    (list_add(list, value), list_open_gap((list)->items, (list)->count, index, sizeof *(list)->items), \
     (void)((list)->items[index] = (value)))
#define list_remove(list, index) list_close_gap((list)->items, &(list)->count, index, sizeof *(list)->items)
#define list_sort(list, compare) list_sort_items((list)->items, (list)->count, sizeof *(list)->items, compare)
void list_sort_items(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));

/* `item` points at each element in turn. */
#define list_each(item, list)                                                                                \
    for (__typeof__(*(list)->items) *item = (list)->items; (item) && (item) < (list)->items + (list)->count; \
         (item)++)

struct numbers {
    LIST_OF(int64_t);
};

void numbers_sort(struct numbers *numbers);

struct strings {
    LIST_OF(const char *);
};

#endif
