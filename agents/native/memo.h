/* A hash table that is read without a lock. Entries are only added, by one writer at a time. An entry is any struct
 * that begins with a uint64_t key other than 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct MemoTable {
    struct MemoTable *older; /* outgrown, with copies of some of the entries */
    size_t capacity, count;
    unsigned shift;
    _Alignas(64) char entries[];
} MemoTable;

typedef struct {
    MemoTable *table;
} Memo;

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

static inline void *memo_find(const Memo *memo, uint64_t key, size_t entry_bytes) {
    MemoTable *table = __atomic_load_n(&memo->table, __ATOMIC_ACQUIRE);
    if (!table)
        return NULL;
    for (size_t slot = key * GOLDEN_RATIO >> table->shift;; slot = (slot + 1) & (table->capacity - 1)) {
        void *entry = table->entries + slot * entry_bytes;
        uint64_t found = __atomic_load_n((uint64_t *)entry, __ATOMIC_ACQUIRE);
        if (!found)
            return NULL;
        if (__builtin_expect(found == key, 1))
            return entry;
    }
}

/* The copy in the table, or NULL when memory has run out. */
void *memo_add(Memo *memo, const void *entry, size_t entry_bytes);
