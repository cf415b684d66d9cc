/* From an object's id to its node. Ids are addresses, and most references are to near neighbours, so ids that lie close
 * together stay close in the table and share its cache lines. */
#pragma once

#include "heap/graph/graph.h"

typedef struct {
    const uint64_t *id;
    Node *first, *next; /* chains, ended by ROOT */
    uint64_t mask;
    int shift; /* ids that differ only below this bit share a chain */
} IdIndex;

static inline uint64_t id_index_slot(const IdIndex *index, uint64_t id) {
    return ((id >> index->shift) + ((id >> (index->shift + 16)) * 0x9E3779B97F4A7C15ULL >> 32)) & index->mask;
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
