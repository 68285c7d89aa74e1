#include "base/map.h"

#include "base/pool.h"

enum { FIRST_CAPACITY = 16 };

struct map_entry {
    int64_t key;
    void *value;
};

/* Where the key is, or the first gap from where it belongs. */
static struct map_entry *entry_for(const struct map *map, int64_t key)
{
    size_t at = (size_t)(((uint64_t)key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    while (map->entries[at &= map->capacity - 1].value && map->entries[at].key != key)
        at++;
    return &map->entries[at];
}

void *map_get(const struct map *map, int64_t key)
{
    return map->count ? entry_for(map, key)->value : NULL;
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->entries = pool_grow(old.entries, 0, map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < map->capacity; i++)
        map->entries[i].value = NULL;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *entry_for(map, old.entries[i].key) = old.entries[i];
}

void map_set(struct map *map, int64_t key, void *value)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    struct map_entry *entry = entry_for(map, key);
    map->count += (size_t)(value != NULL) - (size_t)(entry->value != NULL);
    *entry = (struct map_entry){key, value};
    /* A new gap must not hide the entries that were pushed past it. */
    for (size_t at = (size_t)(entry - map->entries) + 1;
         !value && map->entries[at &= map->capacity - 1].value; at++) {
        struct map_entry moved = map->entries[at];
        map->entries[at].value = NULL;
        *entry_for(map, moved.key) = moved;
    }
}
