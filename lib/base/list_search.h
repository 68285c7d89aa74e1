/* Loops over a list that yield a value. As in list_each(), `item` points at each element in turn. */
#ifndef BASE_LIST_SEARCH_H
#define BASE_LIST_SEARCH_H

#include "base/text.h"

/* The first element that meets the condition, or NULL. */
#define list_find(item, list, ...)                       \
    __extension__({                                      \
        __typeof__(*(list)->items) *item##_found = NULL; \
        list_each(item, list)                            \
            if (__VA_ARGS__) {                           \
                item##_found = (item);                   \
                break;                                   \
            }                                            \
        item##_found;                                    \
    })
#define list_any(item, list, ...) (list_find(item, list, __VA_ARGS__) != NULL)
/* The same for an array whose size is known. */
#define table_find(row, table, ...)                \
    __extension__({                                \
        const struct {                             \
            __typeof__(*(table)) *items;           \
            size_t count;                          \
        } row##_table = {table, COUNT_OF(table)};  \
        list_find(row, &row##_table, __VA_ARGS__); \
    })

/* Each element's `text`, with separators between them. NULL for an empty list. */
#define list_join(item, list, separator, text)                              \
    __extension__({                                                         \
        struct strings item##_texts = {0};                                  \
        list_each(item, list)                                               \
            list_add(&item##_texts, text);                                  \
        item##_texts.count ? strings_join(&item##_texts, separator) : NULL; \
    })

#endif
