#include "live.h"

#include <stdlib.h>

enum { BUCKET_BITS = 16, BUCKETS = 1 << BUCKET_BITS };

static _Thread_local Live **buckets;

static Live **place_of(void *key) {
    if (!buckets && !(buckets = calloc(BUCKETS, sizeof(Live *))))
        return NULL;
    Live **place = &buckets[(uintptr_t)key * 0x9E3779B97F4A7C15U >> (64 - BUCKET_BITS)];
    while (*place && (*place)->key != key)
        place = &(*place)->next;
    return place;
}

Live *live_put(void *key) {
    Live **place = place_of(key);
    if (place && !*place && (*place = calloc(1, sizeof **place)))
        (*place)->key = key;
    return place ? *place : NULL;
}

Live *live_get(void *key) {
    Live **place = place_of(key);
    return place ? *place : NULL;
}

static void drop_at(Live **place) {
    Live *entry = *place;
    if (entry->site)
        tally_lower(entry->site);
    *place = entry->next;
    free(entry);
}

void live_drop(void *key) {
    Live **place = place_of(key);
    if (place && *place)
        drop_at(place);
}

void live_each(void (*visit)(const Live *, void *), void *context) {
    for (size_t i = 0; buckets && i < BUCKETS; i++)
        for (const Live *entry = buckets[i]; entry; entry = entry->next)
            visit(entry, context);
}

void live_drop_all(void) {
    for (size_t i = 0; buckets && i < BUCKETS; i++)
        while (buckets[i])
            drop_at(&buckets[i]);
    free(buckets);
    buckets = NULL;
}
