/* Memory after repeated cold starts, against the budgets. The median decides, so one odd start files no ticket. */
#include "orchestrator/scan/counters.h"
#include "orchestrator/scan/scanner.h"
#include "reports/progress.h"

#include <math.h>

enum { DEFAULT_STARTS = 5 };

typedef VECTOR(Sample) Samples;

static Error *start_cold(Scanner *scanner, Sample *sample) {
    Driver *driver = scanner->driver;
    const Step *first = scanner->scenario->loop.items;
    scanner->sight.is_fresh = false;
    if (first->kind != STEP_LAUNCH_APP || !first->screen.stops || first->text) {
        TRY(driver->screen->stop(driver, NULL, false));
        TRY(driver->screen->launch(driver, NULL, &(Variables){0}));
    }
    TRY(scanner_run_loop(scanner));
    scanner->plan.done++;
    progress_status("  cold start %s", units_count((double)scanner->plan.done).text);
    TRY(driver->type->connect(driver));
    TRY(wait_seconds(scanner->scenario->idle));
    return monitor_collect(scanner, sample);
}

static int ascending(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static void judge_metric(Scanner *scanner, const Samples *starts, Metric metric, Text *summary) {
    double budget = scanner->scenario->budgets[metric];
    VECTOR(double) values = {0};
    vector_each (sample, starts)
        if (!isnan(sample->values[metric]))
            vector_push(&values, sample->values[metric]);
    vector_sort(&values, ascending);
    if (values.items && values.count == starts->count) {
        double median = values.items[values.count / 2], highest = *vector_last(&values);
        Spelling spelt = metric_spell(metric, median), allowed = metric_spell(metric, budget);
        text_addf(summary, "%s%s is %s, within %s", summary->length ? "; " : "", metric_title(metric), spelt.text,
                  allowed.text);
        if (median > budget)
            counters_break_budget("startup", metric, median,
                                  string_format("%s after a cold start (the median of %zu), above the budget of %s",
                                                spelt.text, values.count, allowed.text),
                                  &scanner->findings);
        else if (highest > budget)
            strings_addf(&scanner->scan->warnings, "%s reached %s in one start, above its budget", metric_title(metric),
                         metric_spell(metric, highest).text);
    } else if (!scanner->doubt) {
        scanner->doubt = string_format("%s has a budget, but could not be sampled", METRIC_NAMES[metric]);
    }
    vector_free(&values);
}

Error *measure_startup(Scanner *scanner) {
    const Scenario *scenario = scanner->scenario;
    Samples starts = {0};
    AUTO_TEXT Text summary = {0};
    Error *error = NULL;
    scanner->monitor.is_running = false;
    scanner->measuring_from = clock_seconds();
    for (int64_t left = scenario->iterations ? scenario->iterations : DEFAULT_STARTS; left > 0 && !error; left--) {
        vector_push(&starts, sample_empty());
        error = start_cold(scanner, vector_last(&starts));
        if (scenario->time_limit > 0 && scanner_elapsed(scanner) > scenario->time_limit)
            break;
    }
    error = error ? error : images_look(scanner); /* after the last sample, which it would raise */
    for (Metric metric = 0; !error && metric < METRIC_COUNT; metric++)
        if (!isnan(scenario->budgets[metric]))
            judge_metric(scanner, &starts, metric, &summary);
    scanner->judged_at = error ? 0 : (double)starts.count;
    scanner->clean_reason = string_format("in the median of %zu cold starts, %s", starts.count, text_string(&summary));
    vector_free(&starts);
    return error;
}
