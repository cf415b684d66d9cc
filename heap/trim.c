#include "heap/trim.h"

Error *trim_dump(const char *input, const DumpFile *file, const char *output) {
    AUTO_GRAPH Graph *graph = NULL;
    Packer *packer = NULL;
    TRY(dump_read(input, file, (HprofOptions){0}, &graph));
    TRY(packer_open(output, &packer));
    return packer_finish(
        packer,
        error_prefix(graph->hprof ? trim_hprof(file, graph, packer) : trim_snapshot(file, graph, packer), "%s", input));
}
