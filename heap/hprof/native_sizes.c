/* Android registers the native memory behind an object with a Cleaner. */
#include "heap/hprof/values.h"

static const char CLEANER[] = "sun.misc.Cleaner", REGISTRY[] = "libcore.util.NativeAllocationRegistry";
static const char THUNK[] = "libcore.util.NativeAllocationRegistry$CleanerThunk";

void hprof_add_native_sizes(Hprof *hprof) {
    const int64_t from_malloc_flag = 1, largest = (int64_t)1 << 40;
    Graph *graph = hprof->graph;
    AUTO_FREE bool *is_cleaner = hprof_class_named(hprof, REGISTRY) ? values_subtypes(hprof, CLEANER) : NULL;
    if (!is_cleaner)
        return;
    graph->native_size = pages_new(graph->node_count, sizeof *graph->native_size);
    for (Node node = 1; node <= hprof->object_count; node++) {
        if (!is_cleaner[graph->type[node]])
            continue;
        Node owner = values_object(hprof, node, "java.lang.ref.Reference", "referent");
        Node registry = values_object(hprof, values_object(hprof, node, CLEANER, "thunk"), THUNK, "this$0");
        int64_t size = values_field(hprof, registry, REGISTRY, "size").number;
        if (owner != NONE && size > 0 && size < largest)
            graph->native_size[owner] += (uint64_t)(size & ~from_malloc_flag);
    }
}
