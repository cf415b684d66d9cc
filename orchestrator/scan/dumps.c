/* Taking a dump: it is read at once, added to the series, and kept compressed. */
#include "base/packer.h"
#include "heap/analysis.h"
#include "heap/input/load.h"
#include "orchestrator/scan/scanner.h"
#include "reports/progress.h"

#include <unistd.h>

/* Dumping takes memory inside the target, which must not count against the program. */
static Error *capture(Scanner *scanner, const char *path) {
    Sample before, after;
    TRY(monitor_sample(scanner, &before));
    TRY(scanner->driver->type->dump(scanner->driver, path));
    Error *error = monitor_sample(scanner, &after);
    if (error && error->kind == ERROR_INTERRUPTED)
        return error;
    error_free(error); /* the dump is whole even if the target has died since */
    Monitor *monitor = &scanner->monitor;
    double cost = after.values[METRIC_PSS] - before.values[METRIC_PSS];
    if (cost > 0) {
        monitor->pss_before_dump = before.values[METRIC_PSS] - monitor->pss_of_dumps;
        monitor->pss_of_dumps += cost;
    }
    return NULL;
}

static Error *take(Scanner *scanner, Dump *dump, const char *path, const Sample *settled) {
    TRY(capture(scanner, path));
    progress_status("  reading the dump");
    Graph *graph = NULL;
    series_release(&scanner->series);
    TRY(dump_load(path, (HprofOptions){0}, &graph));
    series_add(&scanner->series, graph, (double)dump->iteration, dump->seconds);
    vector_push(&scanner->checkups,
                (Checkup){scanner->series.censuses.count - 1, settled ? *settled : sample_empty(), settled != NULL});
    if (!settled)
        dump->summary = analysis_in_brief(graph, &scanner->series.walk);
    dump->file = string_format("%s.zst", path);
    return packer_pack_file(path, dump->file);
}

Error *scanner_dump(Scanner *scanner, const char *cause, const char *detail, const Sample *settled) {
    Dump dump = {.iteration = scanner->plan.done, .seconds = scanner_seconds(scanner)};
    AUTO_FREE char *path = string_format("%s%zu.%s", scanner->options->dump_prefix, scanner->scan->dumps.count + 1,
                                         scanner->driver->type->dump_extension);
    progress_line("  dump at iteration %s: %s", units_count((double)dump.iteration).text, detail);
    progress_status("  dumping the heap");
    bool was_busy = scanner->monitor.busy;
    scanner->monitor.busy = true;
    Error *error = take(scanner, &dump, path, settled);
    scanner->monitor.busy = was_busy;
    unlink(path);
    if (error) {
        free(dump.file);
        summary_free(&dump.summary);
        return error_prefix(error, "the dump (%s) failed", detail);
    }
    dump.cause = string_copy(cause);
    dump.detail = string_copy(detail);
    vector_push(&scanner->scan->dumps, dump);
    return NULL;
}
