#include "orchestrator/cli/copies.h"
#include "reports/documents.h"
#include "reports/terminal.h"

static Error *report(const Arguments *arguments, ExitCode *exit_code) {
    const char *which = arguments->operands.count ? arguments->operands.items[0] : "last";
    int64_t run_id = 0;
    if (!string_equal(which, "last") && (!units_parse_integer(which, &run_id) || !run_id))
        return error_new(ERROR_INPUT, "a run is named by its number or as \"last\", not \"%s\"", which);
    CLEANUP(store_close) Store *store = NULL;
    CLEANUP(run_free) Run run = {0};
    TRY(copies_check_destination(arguments, "junit"));
    TRY(copies_check_destination(arguments, "html"));
    TRY(store_open(arguments->home, false, &store));
    TRY(store_load_run(store, run_id, &run));
    TRY(copies_publish_run(store, &run, arguments));
    Terminal out = terminal_for_stdout();
    vector_each (scan, &run.scans)
        terminal_scan(&out, scan);
    terminal_run_end(&out, &run);
    *exit_code = EXIT_OK;
    return print_either(arguments, document_of_run(&run), &out.text);
}

const CliCommand REPORT_COMMAND = {"report", "[RUN]", "render a stored run again (default: the last)",
                                   0,        1,       (const Option[]){JUNIT_OPTION, HTML_OPTION, {0}},
                                   report};
