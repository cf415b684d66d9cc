#include "heap/hprof/ids.h"

/* About two objects to a chain, whether ids are addresses or serial numbers. */
static int choose_shift(const uint64_t *id, uint32_t count) {
    enum { SAMPLES = 512, WIDEST = 6 };
    size_t near = 0, step = count / SAMPLES + 1;
    for (size_t node = 1; node < count; node += step)
        near += id[node + 1] - id[node] < 8;
    return near * step > count / 2 ? 1 : WIDEST;
}

/* Returns how many chains the table needs. */
static size_t number_pages(IdIndex *index, uint32_t count) {
    size_t most_pages = (4 * (size_t)count >> ID_PAGE_BITS) + 256;
    uint64_t last_page = UINT64_MAX;
    for (Node node = 1; node <= count && index->page_numbers.count <= most_pages; node++) {
        uint64_t page = index->id[node] >> index->shift >> ID_PAGE_BITS;
        if (page != last_page && intmap_get(&index->page_numbers, page) == NONE) {
            uint32_t number = (uint32_t)index->page_numbers.count;
            *intmap_slot(&index->page_numbers, page) = number;
        }
        last_page = page;
    }
    if (index->page_numbers.count <= most_pages)
        return (index->page_numbers.count + 1) << ID_PAGE_BITS;
    for (index->mask = 1023; index->mask < count;)
        index->mask = index->mask * 2 + 1;
    return index->mask + 1;
}

IdIndex id_index_build(Graph *graph, uint32_t count, uint32_t repeat_type, uint32_t *repeats) {
    IdIndex index = {.id = graph->id, .shift = choose_shift(graph->id, count)};
    index.first = pages_new(number_pages(&index, count), sizeof(Node));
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
    intmap_free(&index->page_numbers);
}
