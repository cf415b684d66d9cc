#include "heap/hprof/ids.h"

/* About two objects to a chain, whether ids are addresses or serial numbers. */
static int choose_shift(const uint64_t *id, uint32_t count) {
    enum {
        SAMPLES = 512,
        WIDEST = 6
    };
    size_t near = 0, step = count / SAMPLES + 1;
    for (size_t node = 1; node < count; node += step)
        near += id[node + 1] - id[node] < 8;
    return near * step > count / 2 ? 1 : WIDEST;
}

IdIndex id_index_build(Graph *graph, uint32_t count, uint32_t repeat_type, uint32_t *repeats) {
    IdIndex index = {.id = graph->id, .mask = 1023, .shift = choose_shift(graph->id, count)};
    while (index.mask < count / 2)
        index.mask = index.mask * 2 + 1;
    index.first = pages_new(index.mask + 1, sizeof(Node));
    index.next = pages_new((size_t)count + 1, sizeof(Node));
    for (Node node = 1; node <= count; node++) {
        if (id_index_find(&index, graph->id[node])) {
            graph->type[node] = repeat_type;
            ++*repeats;
            continue;
        }
        Node *first = &index.first[id_index_slot(&index, graph->id[node])];
        index.next[node] = *first;
        *first = node;
    }
    return index;
}

void id_index_free(IdIndex *index) {
    pages_free(index->first);
    pages_free(index->next);
}
