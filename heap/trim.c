#include "heap/trim.h"

Error *trim_dump(const char *input, const DumpFile *file, const char *output) {
    AUTO_GRAPH Graph *graph = NULL;
    Packer *packer = NULL;
    TRY(file->content == CONTENT_HPROF ? dump_read(input, file, (HprofOptions){0}, &graph) : NULL);
    TRY(packer_open(output, &packer));
    return packer_finish(
        packer, error_prefix(graph ? trim_hprof(file, graph, packer) : trim_snapshot(file, packer), "%s", input));
}
