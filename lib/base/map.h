/* From numbers, or hashes, to pointers. A zeroed map is empty, and grows in the pool of its first entry. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* NULL if there is none. */
void *map_get(const struct map *map, int64_t key);
/* A NULL `value` removes the entry. */
void map_set(struct map *map, int64_t key, void *value);

#endif
