#include "base/escape.h"
#include "base/workers.h"
#include "device-pool/pool/pool.h"
#include "orchestrator/cli/lab_option.h"
#include "orchestrator/cli/publish.h"
#include "orchestrator/cli/selection.h"
#include "orchestrator/scan/scan.h"
#include "reports/documents.h"
#include "reports/progress.h"
#include "reports/terminal.h"

static char *rerun_command(const Arguments *arguments, const Scenario *scenario, const char *device) {
    Text command = {0};
    text_add(&command, "leaklab run ");
    escape_shell(&command, scenario->file);
    const char *options[][2] = {{" --lab ", arguments_option(arguments, "lab")}, {" --device ", device}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i][1]) {
            text_add(&command, options[i][0]);
            escape_shell(&command, options[i][1]);
        }
    }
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

/* One scenario on each device of its matrix. */
typedef struct {
    const Arguments *arguments;
    const Lab *lab;
    int64_t run_id;
    const Scenario *scenario;
    DeviceChoices choices;
    size_t first_number;
    bool is_built;
} Batch;

/* Takes the scan. */
static Error *store_and_show(const Batch *batch, Store *store, Scan *taken) {
    CLEANUP(scan_free) Scan scan = *taken;
    scan.rerun =
        rerun_command(batch->arguments, batch->scenario,
                      batch->choices.count > 1 || arguments_option(batch->arguments, "device") ? scan.device : NULL);
    scan_redact(&scan);
    Error *not_stored = store_add_scan(store, batch->run_id, &scan);
    if (batch->arguments->json) {
        progress_line("  %s: %s", VERDICT_NAMES[scan.verdict], scan.reason);
    } else {
        Terminal out = terminal_for_stdout();
        terminal_scan(&out, &scan);
        error_free(print_text(&out.text)); /* a closed pipe must not cost the remaining scans */
    }
    return not_stored;
}

static Error *scan_and_store(const Batch *batch, Store *store, size_t cell) {
    AUTO_FREE char *name = string_format("scan%zu-", batch->first_number + cell),
                   *prefix = store_run_file(store, batch->run_id, name);
    ScanOptions options = {prefix, batch->lab, &batch->choices.items[cell], batch->is_built};
    Scan scan = interrupt_seen() ? scan_skipped(batch->scenario, "interrupted before it started")
                                 : scan_scenario(batch->scenario, &options);
    if (!scan.device && batch->choices.count > 1)
        scan.device = device_choice_spell(options.choice);
    return store_and_show(batch, store, &scan);
}

static bool scan_in_worker(void *context, size_t cell) {
    const Batch *batch = context;
    CLEANUP(store_close) Store *store = NULL;
    AUTO_FREE char *label = device_choice_spell(&batch->choices.items[cell]);
    progress_share(label);
    AUTO_ERROR Error *error = store_open(batch->arguments->home, true, &store);
    error = error ? error : scan_and_store(batch, store, cell);
    if (error)
        progress_line("leaklab: %s", error->message);
    return !error;
}

/* SQLite's connections must not cross a fork, so the store is closed meanwhile. */
static Error *scan_side_by_side(Batch *batch, Store **store) {
    AUTO_FREE bool *done = memory_zeroed(batch->choices.count, sizeof *done);
    Scan unbuilt = {0};
    if (!batch->is_built && !scan_build(batch->scenario, &unbuilt))
        return store_and_show(batch, *store, &unbuilt);
    scan_free(&unbuilt);
    batch->is_built = true;
    store_close(store);
    workers_run(batch->choices.count, scan_in_worker, batch, done);
    TRY(store_open(batch->arguments->home, true, store));
    for (size_t cell = 0; cell < batch->choices.count; cell++) {
        if (done[cell])
            continue;
        Scan lost = scan_skipped(batch->scenario, "the process of this scan ended without a result");
        lost.device = device_choice_spell(&batch->choices.items[cell]);
        TRY(store_and_show(batch, *store, &lost));
    }
    return NULL;
}

static Error *scan_matrix(Batch *batch, Store **store) {
    AUTO_STRINGS Strings names = {0};
    vector_each (option, &batch->arguments->options)
        if (string_equal(option->name, "device"))
            strings_add_once(&names, option->value);
    batch->is_built = arguments_option(batch->arguments, "no-build") != NULL;
    AUTO_ERROR Error *unplanned = pool_plan(batch->lab, batch->scenario, &names, &batch->choices);
    Error *error;
    if (unplanned) {
        Scan skipped = scan_skipped(batch->scenario, unplanned->message);
        error = store_and_show(batch, *store, &skipped);
    } else {
        if (!interrupt_seen())
            progress_line("Scanning %s (%s)", batch->scenario->name, batch->scenario->target.kind);
        error = batch->choices.count > 1 && !interrupt_seen() ? scan_side_by_side(batch, store)
                                                              : scan_and_store(batch, *store, 0);
    }
    batch->first_number += batch->choices.count;
    device_choices_free(&batch->choices);
    return error;
}

static Error *run_scenarios(const Arguments *arguments, ExitCode *exit_code) {
    static const ExitCode exit_codes[] = {
        [VERDICT_CLEAN] = EXIT_OK, [VERDICT_NOT_MEASURED] = EXIT_NOT_MEASURED, [VERDICT_LEAK] = EXIT_LEAK};
    CLEANUP(selection_free) Selection selection = {0};
    CLEANUP(store_close) Store *store = NULL;
    CLEANUP(run_free) Run run = {0};
    int64_t run_id = 0;
    CLEANUP(lab_free) Lab lab = {0};
    TRY(lab_from_arguments(arguments, &lab));
    TRY(prepare(arguments, &selection));
    TRY(store_open(arguments->home, true, &store));
    TRY(store_begin_run(store, &run_id));
    interrupt_install();
    Batch batch = {arguments, &lab, run_id, .first_number = 1};
    vector_each (scenario, &selection.scenarios) {
        batch.scenario = scenario;
        TRY(scan_matrix(&batch, &store));
    }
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
    LAB_OPTION,
    {"device", "NAME", "run on this device, whatever the scenario asks for; may be repeated", 0},
    {"iterations", "N", "run exactly this many iterations of each scenario", 0},
    {"no-build", NULL, "skip each scenario's build command", 0},
    JUNIT_OPTION,
    HTML_OPTION,
    {0},
};

const CliCommand RUN_COMMAND = {
    "run",   "FILE|DIR...", "run scenarios, print the verdict, store the run and write its report", 1, SIZE_MAX,
    OPTIONS, run_scenarios};
