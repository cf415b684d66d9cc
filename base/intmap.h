/* A hash table from 64-bit keys to 32-bit values. A zeroed table is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NONE UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t value;
    uint32_t used;
} IntMapSlot;

typedef struct {
    IntMapSlot *slots;
    size_t count, mask;
} IntMap;

static inline uint64_t hash_integer(uint64_t key) {
    key = (key ^ key >> 32) * 0x9E3779B97F4A7C15ULL;
    return key ^ key >> 29;
}

/* NONE when absent. */
static inline uint32_t intmap_get(const IntMap *map, uint64_t key) {
    if (!map->slots)
        return NONE;
    for (size_t at = hash_integer(key) & map->mask; map->slots[at].used; at = (at + 1) & map->mask)
        if (map->slots[at].key == key)
            return map->slots[at].value;
    return NONE;
}

/* The key's value, NONE when it is new. Valid until the next key is added. */
uint32_t *intmap_slot(IntMap *map, uint64_t key);
void intmap_free(IntMap *map);
