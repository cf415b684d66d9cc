#include "base/intmap.h"

#include "base/memory.h"

static IntMapSlot *find(const IntMap *map, uint64_t key) {
    size_t at = hash_integer(key) & map->mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static void grow(IntMap *map) {
    IntMap old = *map;
    map->mask = old.slots ? old.mask * 2 + 1 : 63;
    map->slots = memory_zeroed(map->mask + 1, sizeof *map->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].used)
            *find(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t *intmap_slot(IntMap *map, uint64_t key) {
    if (!map->slots || map->count * 2 > map->mask)
        grow(map);
    IntMapSlot *slot = find(map, key);
    if (!slot->used) {
        *slot = (IntMapSlot){key, NONE, 1};
        map->count++;
    }
    return &slot->value;
}

void intmap_free(IntMap *map) {
    free(map->slots);
    *map = (IntMap){0};
}
