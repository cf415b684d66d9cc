/* From an object's id to its node. Ids are addresses, and most references are to near neighbours, so ids that lie close
 * together stay close in the table and share its cache lines. */
#pragma once

#include "heap/graph/graph.h"

enum { ID_PAGE_BITS = 12 };

typedef struct {
    const uint64_t *id;
    Node *first, *next;  /* chains, ended by ROOT */
    int shift;           /* ids that differ only below this bit share a chain */
    IntMap page_numbers; /* each used stretch of addresses has a part of `first` to itself... */
    uint64_t mask;       /* ...unless ids are scattered: then this is set, and they are hashed */
} IdIndex;

static inline uint64_t id_index_slot(const IdIndex *index, uint64_t id) {
    if (index->mask)
        return hash_integer(id) & index->mask;
    uint64_t chain = id >> index->shift;
    uint32_t page = intmap_get(&index->page_numbers, chain >> ID_PAGE_BITS) + 1; /* page 0 stays empty */
    return (uint64_t)page << ID_PAGE_BITS | (chain & ((1 << ID_PAGE_BITS) - 1));
}

/* ROOT when no object has this id. */
static inline Node id_index_find(const IdIndex *index, uint64_t id) {
    Node node = index->first[id_index_slot(index, id)];
    while (node && index->id[node] != id)
        node = index->next[node];
    return node;
}

/* Indexes the nodes from 1 to `count`. One that repeats an earlier id is left out, and gets `repeat_type`. */
IdIndex id_index_build(Graph *graph, uint32_t count, uint32_t repeat_type, uint32_t *repeats);
void id_index_free(IdIndex *index);
