#include "orchestrator/scan/scan.h"

#include "base/files.h"
#include "base/net.h"
#include "orchestrator/scan/scanner.h"
#include "reports/progress.h"

#include <inttypes.h>

static const double BUILD_SECONDS = 3600;
/* Runtimes tell a program about collected objects a moment after the collection. */
static const double FINALIZER_SECONDS = 0.1;

static Error *prepare_variables(Scanner *scanner) {
    const Scenario *scenario = scanner->scenario;
    int port = 0;
    TRY(net_free_port(&port));
    AUTO_FREE char *port_text = string_format("%d", port);
    variables_set(&scanner->variables, "PORT", port_text);
    variables_set_all(&scanner->variables, &scenario->variables);
    variables_set(&scanner->variables, "ITERATION", "0");
    vector_each (variable, &scenario->late_variables) {
        AUTO_FREE char *value = NULL;
        TRY(variables_expand(&scanner->variables, variable->value, &value));
        variables_set(&scanner->variables, variable->name, value);
    }
    return NULL;
}

static Error *start(Scanner *scanner) {
    const Scenario *scenario = scanner->scenario;
    TRY(prepare_variables(scanner));
    if (scenario->build && !scanner->options->skip_build) {
        progress_line("  building");
        TRY(error_prefix(scanner_run_command(scanner, &(CommandLine){.shell = scenario->build}, BUILD_SECONDS),
                         "the build failed"));
    }
    scanner->started_at = clock_seconds();
    scanner->driver = driver_new(scenario, &scanner->variables, scanner->http);
    TRY(scanner->driver->type->start(scanner->driver));
    /* Without a sign of readiness, only a finished iteration shows that the right process is up. */
    bool is_up = scenario->target.ready != READY_AT_ONCE || !target_is_launched(&scenario->target);
    return is_up ? monitor_connect(scanner) : NULL;
}

static Error *iterate(Scanner *scanner) {
    AUTO_FREE char *number = string_format("%" PRId64, scanner->plan.done + 1);
    variables_set(&scanner->variables, "ITERATION", number);
    Deadline began = deadline_in(0);
    TRY(error_prefix(scanner_run_steps(scanner, &scanner->scenario->loop), "iteration %s", number));
    plan_iterated(&scanner->plan, deadline_in(0).at - began.at);
    progress_status(
        "  iteration %s of about %s", units_count((double)scanner->plan.done).text,
        units_count(MAX((double)scanner->plan.done, plan_horizon(&scanner->plan, scanner_elapsed(scanner)))).text);
    TRY(monitor_connect(scanner));
    return monitor_after_iteration(scanner);
}

/* The iteration after the pause lets the program drop what the timers and the collection released. */
static Error *pause_then_iterate(Scanner *scanner, Sample *settled) {
    TRY(monitor_connect(scanner));
    TRY(scanner->driver->type->catch_up(scanner->driver));
    progress_status("  idling, so that timers run out");
    TRY(wait_seconds(scanner->plan.idle));
    TRY(monitor_collect(scanner, settled));
    TRY(wait_seconds(MIN(scanner->plan.idle, FINALIZER_SECONDS)));
    return iterate(scanner);
}

static Error *take_scheduled_dump(Scanner *scanner, const Sample *settled) {
    double began = clock_seconds();
    TRY(scanner_dump(scanner, "scheduled",
                     scanner->plan.confirming ? "to see whether the growth stops" : "to measure growth", settled));
    Outcome outcome = scanner->plan.dumps >= 2 ? verdict_judge_growth(scanner) : (Outcome){0};
    plan_dumped(&scanner->plan, scanner_elapsed(scanner), clock_seconds() - began, outcome);
    if ((outcome.grows || scanner->plan.confirming) && !scanner->plan.finished)
        progress_line("  something grows; running on to see whether it stops");
    return NULL;
}

static Error *measure(Scanner *scanner) {
    scanner->measuring_from = clock_seconds();
    for (Next next; (next = plan_next(&scanner->plan, scanner_elapsed(scanner))) != NEXT_STOP;) {
        Sample settled;
        TRY(next == NEXT_ITERATE ? iterate(scanner) : pause_then_iterate(scanner, &settled));
        if (next == NEXT_DUMP)
            TRY(take_scheduled_dump(scanner, &settled));
    }
    return NULL;
}

static void release(Scanner *scanner) {
    http_client_free(scanner->http); /* first, since a server may wait for its connections before it exits */
    driver_free(scanner->driver);
    vector_each (helper, &scanner->helpers)
        process_stop(*helper);
    vector_free(&scanner->helpers);
    variables_free(&scanner->variables);
    triggers_free(&scanner->monitor.triggers);
    series_free(&scanner->series);
    vector_free(&scanner->checkups);
    findings_free(&scanner->growth);
}

Scan scan_skipped(const Scenario *scenario, const char *reason) {
    return (Scan){
        .name = string_copy(scenario->name),
        .scenario_file = path_absolute(scenario->file),
        .target_kind = string_copy(scenario->target.kind),
        .verdict = VERDICT_NOT_MEASURED,
        .reason = string_copy(reason),
    };
}

Scan scan_scenario(const Scenario *scenario, const ScanOptions *options) {
    Scan scan = scan_skipped(scenario, "");
    Scanner scanner = {
        scenario, options, &scan, .http = http_client_new(), .started_at = clock_seconds(), .plan = plan_new(scenario)};
    Error *failure = start(&scanner), *in_teardown = NULL;
    bool started = !failure;
    if (started) {
        waiting_set_tick(monitor_tick, &scanner);
        failure = error_prefix(scanner_run_steps(&scanner, &scenario->setup), "setup");
        failure = failure ? failure : measure(&scanner);
        waiting_set_tick(NULL, NULL);
    }
    Autopsy autopsy = {0};
    Coverage coverage = {0};
    if (failure && scanner.driver)
        scanner.driver->type->autopsy(scanner.driver, &autopsy);
    if (scanner.driver && scanner.connected)
        scanner.driver->type->coverage(scanner.driver, &coverage);
    if (started)
        in_teardown = error_prefix(scanner_run_steps(&scanner, &scenario->teardown), "teardown");
    verdict_conclude(&scanner, failure, &autopsy, &coverage, in_teardown);
    free(autopsy.ending);
    free(autopsy.output);
    release(&scanner);
    progress_clear();
    return scan;
}
