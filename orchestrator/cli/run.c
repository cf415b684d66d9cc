#include "base/escape.h"
#include "base/waiting.h"
#include "orchestrator/cli/publish.h"
#include "orchestrator/cli/selection.h"
#include "orchestrator/scan/scan.h"
#include "reports/documents.h"
#include "reports/progress.h"
#include "reports/terminal.h"

static char *rerun_command(const Arguments *arguments, const Scenario *scenario) {
    Text command = {0};
    text_add(&command, "leaklab run ");
    escape_shell(&command, scenario->file);
    vector_each (variable, &arguments->overrides) {
        bool is_secret = false;
        vector_each (secret, &scenario->secrets)
            is_secret |= string_equal(secret->name, variable->name);
        text_addf(&command, " --set %s=", variable->name);
        escape_shell(&command, is_secret ? "***" : variable->value);
    }
    return text_take(&command);
}

static Error *prepare(const Arguments *arguments, Selection *selection) {
    TRY(selection_load(arguments, selection));
    for (size_t i = 0; i + 1 < selection->mistakes.count; i++)
        progress_line("leaklab: %s", selection->mistakes.items[i]);
    if (selection->mistakes.count)
        return error_new(ERROR_INPUT, "%s", *vector_last(&selection->mistakes));
    int64_t iterations = 0;
    TRY(arguments_integer(arguments, "iterations", 1, INT32_MAX, &iterations));
    vector_each (scenario, &selection->scenarios) {
        TRY(scenario_read_secrets(scenario));
        scenario->iterations = iterations ? iterations : scenario->iterations;
    }
    TRY(publish_check_destination(arguments, "junit"));
    return publish_check_destination(arguments, "html");
}

static Error *scan_and_store(const Arguments *arguments, const Scenario *scenario, size_t number, Store *store,
                             int64_t run_id) {
    AUTO_FREE char *name = string_format("scan%zu-dump", number), *prefix = store_run_file(store, run_id, name);
    ScanOptions options = {prefix, arguments_option(arguments, "no-build") != NULL};
    if (!interrupt_seen())
        progress_line("Scanning %s (%s)", scenario->name, scenario->target.kind);
    CLEANUP(scan_free)
    Scan scan =
        interrupt_seen() ? scan_skipped(scenario, "interrupted before it started") : scan_scenario(scenario, &options);
    scan.rerun = rerun_command(arguments, scenario);
    scan_redact(&scan);
    Error *not_stored = store_add_scan(store, run_id, &scan);
    if (arguments->json) {
        progress_line("  %s: %s", VERDICT_NAMES[scan.verdict], scan.reason);
    } else {
        Terminal out = terminal_for_stdout();
        terminal_scan(&out, &scan);
        error_free(print_text(&out.text)); /* a closed pipe must not cost the remaining scans */
    }
    return not_stored;
}

static Error *run_scenarios(const Arguments *arguments, ExitCode *exit_code) {
    static const ExitCode exit_codes[] = {
        [VERDICT_CLEAN] = EXIT_OK, [VERDICT_NOT_MEASURED] = EXIT_NOT_MEASURED, [VERDICT_LEAK] = EXIT_LEAK};
    CLEANUP(selection_free) Selection selection = {0};
    CLEANUP(store_close) Store *store = NULL;
    CLEANUP(run_free) Run run = {0};
    int64_t run_id = 0;
    TRY(prepare(arguments, &selection));
    TRY(store_open(arguments->home, true, &store));
    TRY(store_begin_run(store, &run_id));
    interrupt_install();
    for (size_t i = 0; i < selection.scenarios.count; i++)
        TRY(scan_and_store(arguments, &selection.scenarios.items[i], i + 1, store, run_id));
    TRY(store_finish_run(store, run_id));
    TRY(store_load_run(store, run_id, &run));
    TRY(publish_run(store, &run, arguments));
    *exit_code = exit_codes[run_verdict(&run)];
    Terminal out = terminal_for_stdout();
    terminal_run_end(&out, &run);
    error_free(print_either(arguments, document_of_run(&run), &out.text)); /* the exit code must stay the verdict's */
    return NULL;
}

static const Option OPTIONS[] = {
    TAG_OPTION,
    {"iterations", "N", "run exactly this many iterations of each scenario", 0},
    {"no-build", NULL, "skip each scenario's build command", 0},
    JUNIT_OPTION,
    HTML_OPTION,
    {0},
};

const CliCommand RUN_COMMAND = {
    "run",   "FILE|DIR...", "run scenarios, print the verdict, store the run and write its report", 1, SIZE_MAX,
    OPTIONS, run_scenarios};
