#include "memo.h"

#include "pages.h"

#include <string.h>

enum { FIRST_BITS = 8 };

static uint64_t *key_at(MemoTable *table, size_t slot, size_t entry_bytes) {
    return (uint64_t *)(void *)(table->entries + slot * entry_bytes);
}

static void *place(MemoTable *table, const uint64_t *entry, size_t entry_bytes) {
    size_t slot = *entry * GOLDEN_RATIO >> table->shift;
    while (*key_at(table, slot, entry_bytes))
        slot = (slot + 1) & (table->capacity - 1);
    uint64_t *copy = key_at(table, slot, entry_bytes);
    memcpy(copy + 1, entry + 1, entry_bytes - sizeof *entry);
    __atomic_store_n(copy, *entry, __ATOMIC_RELEASE);
    table->count++;
    return copy;
}

/* A reader may still be in the old table, so it stays. All old tables together are smaller than the new one. */
static MemoTable *grow(Memo *memo, size_t entry_bytes) {
    MemoTable *old = memo->table;
    unsigned shift = old ? old->shift - 1 : 64 - FIRST_BITS;
    size_t capacity = (size_t)1 << (64 - shift);
    MemoTable *table = pages_take(sizeof *table + capacity * entry_bytes);
    if (!table)
        return NULL;
    table->older = old;
    table->capacity = capacity;
    table->shift = shift;
    for (size_t slot = 0; old && slot < old->capacity; slot++)
        if (*key_at(old, slot, entry_bytes))
            place(table, key_at(old, slot, entry_bytes), entry_bytes);
    __atomic_store_n(&memo->table, table, __ATOMIC_RELEASE);
    return table;
}

void *memo_add(Memo *memo, const void *entry, size_t entry_bytes) {
    MemoTable *table = memo->table;
    if (!table || table->count >= table->capacity / 2)
        table = grow(memo, entry_bytes);
    return table ? place(table, entry, entry_bytes) : NULL;
}
