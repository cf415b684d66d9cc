/* Strings that name nothing, or only entries of objects used as maps, are written as empty ones. */
#include "heap/trim.h"

#include "heap/graph/route.h"
#include "heap/v8/snapshot.h"
#include "heap/v8/tokens.h"

enum { WINDOW = 256 << 10 };

static Error *copy_until(Cursor *cursor, uint64_t end, Packer *out) {
    while (cursor_offset(cursor) < end) {
        size_t length = MIN(end - cursor_offset(cursor), WINDOW);
        const uint8_t *bytes = cursor_take(cursor, length);
        if (!bytes)
            return token_unexpected(cursor, "more");
        packer_write(out, bytes, length);
    }
    return NULL;
}

enum { USE_KEY = 1, USE_NAME = 2 };

/* For each of the graph's names. Such keys are the program's data, like the addresses of its users. */
static uint8_t *find_uses(const Graph *graph) {
    uint8_t *uses = pages_new(graph->names.texts.count + 1, sizeof *uses);
    for (Node node = 0; node < graph->node_count; node++) {
        graph_each_edge (edge, graph, node) {
            if (!edge_is_indexed(edge_kind(graph, edge)) && edge_name(graph, edge) < graph->names.texts.count)
                uses[edge_name(graph, edge)] |=
                    edge_kind(graph, edge) == EDGE_FIELD && route_is_map(graph, node) ? USE_KEY : USE_NAME;
        }
    }
    vector_each (type, &graph->types) {
        const char *name = graph_text(graph, type->name);
        AUTO_FREE char *bare = string_copy_bytes(name, strlen(name) - (string_ends(name, "()") ? 2 : 0));
        uses[MIN(names_find(&graph->names, bare), graph->names.texts.count)] |= USE_NAME;
    }
    return uses;
}

Error *trim_snapshot(const DumpFile *file, const Graph *graph, Packer *out) {
    AUTO_PAGES uint8_t *uses = find_uses(graph);
    AUTO_TEXT Text text = {0};
    AUTO_PAGES uint8_t *is_name = NULL;
    uint64_t strings_at = 0;
    TRY(snapshot_find_names(file->fd, file->size, &strings_at, &is_name));
    CLEANUP(cursor_close) Cursor scanner, copier;
    cursor_open(&scanner, file->fd, file->size, WINDOW);
    cursor_open(&copier, file->fd, file->size, WINDOW);
    cursor_seek(&scanner, strings_at);
    TRY(token_expect(&scanner, '['));
    size_t index = 0;
    do {
        token_peek(&scanner);
        uint64_t start = cursor_offset(&scanner);
        text_cut(&text, 0);
        TRY(token_string(&scanner, is_name[index] ? &text : NULL));
        if (!is_name[index++] ||
            uses[MIN(names_find(&graph->names, text_string(&text)), graph->names.texts.count)] == USE_KEY) {
            TRY(copy_until(&copier, start + 1, out));
            cursor_seek(&copier, cursor_offset(&scanner) - 1);
        }
    } while (token_take(&scanner, ','));
    return copy_until(&copier, file->size, out);
}
