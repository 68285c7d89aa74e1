#include "base/list.h"

#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/units.h"

void *list_reserve(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    /* With no capacity the items are borrowed, perhaps from a static array. */
    void *owned = *capacity ? items : NULL;
    *capacity = count < 2 ? 2 : count * 2;
    if (owned)
        return pool_grow(owned, count * item_size, *capacity * item_size);
    void *copy = pool_array(*capacity, item_size);
    return items ? memcpy(copy, items, count * item_size) : copy;
}

void list_open_gap(void *items, size_t count, size_t index, size_t item_size)
{
    char *gap = (char *)items + index * item_size;
    memmove(gap + item_size, gap, (count - 1 - index) * item_size);
}

void list_close_gap(void *items, size_t *count, size_t index, size_t item_size)
{
    char *gap = (char *)items + index * item_size;
    memmove(gap, gap + item_size, (--*count - index) * item_size);
}

void list_sort_items(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

static int compare_numbers(const void *one, const void *other)
{
    return order_of(*(const int64_t *)one, *(const int64_t *)other);
}

void numbers_sort(struct numbers *numbers)
{
    list_sort(numbers, compare_numbers);
}
