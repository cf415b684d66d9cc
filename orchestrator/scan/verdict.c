/* From the evidence to the verdict. "Clean" needs all of it: one process, every step confirmed, three whole dumps. */
#include "heap/growth/growth.h"
#include "orchestrator/scan/counters.h"
#include "orchestrator/scan/ignores.h"
#include "orchestrator/scan/scanner.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_JUDGED_DUMPS = 5 };
static const Floor NATIVE_FLOOR = {16384, 32e6};

static Evidence spaced_evidence(const Scanner *scanner, bool scheduled_only, size_t most, double spacing) {
    Evidence backwards = {0}, evidence = {0};
    double later = INFINITY;
    for (size_t i = scanner->checkups.count; i-- > 0 && backwards.count < most;) {
        double iteration = scanner->series.censuses.items[i].iteration;
        if ((scheduled_only && !scanner->checkups.items[i].scheduled) || iteration >= later ||
            iteration * spacing > later)
            continue;
        backwards.census[backwards.count++] = i;
        later = iteration;
    }
    while (backwards.count)
        evidence.census[evidence.count++] = backwards.census[--backwards.count];
    return evidence;
}

/* The last dump, and before it those that are far enough apart to give a rate, or else the farthest apart there are. */
static Evidence choose_evidence(const Scanner *scanner, bool scheduled_only, size_t most) {
    static const double spacings[] = {1.2, 1.05, 1};
    Evidence evidence = {0};
    for (size_t i = 0; i < COUNT_OF(spacings) && evidence.count < MIN(most, 3); i++)
        evidence = spaced_evidence(scanner, scheduled_only, most, spacings[i]);
    return evidence;
}

static Trend metric_trend(const Scanner *scanner, const Evidence *evidence, Metric metric) {
    Trend trend = {0};
    for (size_t i = 0; i < evidence->count; i++) {
        const Sample *settled = &scanner->checkups.items[evidence->census[i]].settled;
        if (isnan(settled->values[metric]))
            continue;
        trend.iteration[trend.count] = scanner->series.censuses.items[evidence->census[i]].iteration;
        trend.seconds[trend.count] = settled->seconds;
        trend.value[trend.count++] = settled->values[metric];
    }
    return trend;
}

/* Leaked sockets and threads are objects too, so beside a heap finding a counter is only a note on it. */
static bool judge_counters(Scanner *scanner, const Evidence *evidence) {
    static const Metric metrics[] = {METRIC_THREADS, METRIC_FDS};
    CLEANUP(findings_free) Findings rising = {0};
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        Trend trend = metric_trend(scanner, evidence, metrics[i]);
        counters_judge(metrics[i], &trend, &rising);
    }
    bool any_rises = rising.count > 0;
    vector_each (counter, &rising)
        counter->ignored = string_copy(ignores_reason(counter, (void *)scanner->scenario));
    vector_each (finding, &scanner->growth) {
        if (finding->ignored)
            continue;
        vector_each (counter, &rising)
            strings_addf(&finding->notes, "%s grow too: %s", counter->class_name, counter->message);
        return any_rises;
    }
    findings_move(&rising, &scanner->growth);
    return any_rises;
}

static Outcome judge(Scanner *scanner, const Evidence *evidence) {
    GrowthOptions options = {.evidence = *evidence, .ignore = ignores_reason, .context = (void *)scanner->scenario};
    findings_free(&scanner->growth);
    Outcome outcome = {.rises_late = growth_judge(&scanner->series, &options, &scanner->growth)};
    scanner->judged_at = (int64_t)vector_last(&scanner->series.censuses)->iteration;
    outcome.must_not_grow_further = judge_counters(scanner, evidence);
    outcome.grows = findings_leak_count(&scanner->growth) > 0;
    return outcome;
}

static double bytes_gained(const Finding *finding) {
    return vector_last(&finding->curve)->bytes - finding->curve.items[0].bytes;
}

Outcome verdict_judge_growth(Scanner *scanner) {
    Evidence evidence = choose_evidence(scanner, true, MOST_JUDGED_DUMPS);
    Outcome outcome = judge(scanner, &evidence);
    double leaked_bytes = 0;
    vector_each (finding, &scanner->growth) {
        outcome.bytes_per_iteration += isnan(finding->bytes_per_iteration) ? 0 : finding->bytes_per_iteration;
        leaked_bytes += bytes_gained(finding);
    }
    outcome.must_not_grow_further = outcome.grows && !scanner->plan.count_is_fixed &&
                                    (outcome.must_not_grow_further || monitor_memory_is_short(scanner, leaked_bytes));
    scanner->rose_late = outcome.rises_late;
    return outcome;
}

static bool could_fill_the_heap(const Scanner *scanner, const Finding *finding) {
    return bytes_gained(finding) >= scanner->driver->heap_limit / 20;
}

/* A full heap makes any two dumps count, but only for growth that could have filled it. */
static void judge_after_exhaustion(Scanner *scanner, bool ran_out) {
    for (size_t count = 3; count >= 2 && scanner->series.graph && !findings_leak_count(&scanner->growth); count--) {
        Evidence evidence = choose_evidence(scanner, false, count);
        if (evidence.count < count)
            continue;
        judge(scanner, &evidence);
        size_t kept = 0;
        vector_each (finding, &scanner->growth) {
            if (could_fill_the_heap(scanner, finding))
                scanner->growth.items[kept++] = *finding;
            else
                finding_free(finding);
        }
        scanner->growth.count = kept;
    }
    vector_each (finding, &scanner->growth) {
        if (ran_out && could_fill_the_heap(scanner, finding)) {
            finding->confidence = CONFIDENCE_CONFIRMED;
            strings_add(&finding->notes, "the target went on to run out of memory");
        }
    }
}

static void check_budgets(Scanner *scanner, Coverage *coverage) {
    Findings *findings = &scanner->scan->findings;
    for (Metric metric = 0; scanner->connected && metric < METRIC_COUNT; metric++) {
        const Sample *peak = &scanner->monitor.peak[metric];
        size_t before = findings->count;
        counters_check_budget(metric, scanner->scenario->budgets[metric], peak, findings);
        if (findings->count > before)
            vector_last(findings)->ignored =
                string_copy(ignores_reason(vector_last(findings), (void *)scanner->scenario));
        if (!isnan(peak->values[metric]))
            continue;
        strings_add(&coverage->unmeasured, metric_title(metric));
        if (!isnan(scanner->scenario->budgets[metric]) && !coverage->doubt)
            coverage->doubt = string_format("%s has a budget, but could not be sampled", METRIC_NAMES[metric]);
    }
}

static void add_warnings(Scanner *scanner) {
    Scan *scan = scanner->scan;
    ignores_warn(scanner->scenario, &scan->warnings);
    if (scanner->monitor.triggers.missed)
        strings_addf(&scan->warnings,
                     "a trigger held after the cap of %" PRId64 " dumps was reached; raise it with \"dumps: {max: N}\"",
                     scanner->scenario->most_dumps);
    if (scanner->rose_late && !scan->findings.count)
        strings_add(&scan->warnings, "something grew only between the last two dumps: lazy set-up, or a leak that "
                                     "starts late; more iterations would tell");
    Evidence evidence = choose_evidence(scanner, true, 3);
    Trend pss = metric_trend(scanner, &evidence, METRIC_PSS);
    if (!scan->findings.count && pss.count == 3 && trend_grows(&pss, NATIVE_FLOOR))
        strings_addf(&scan->warnings, "PSS rises by %s per iteration while the heap does not: native memory may leak",
                     units_bytes(trend_rate(&pss, 0)).text);
}

static char *describe_failure(const Error *failure, const Autopsy *autopsy, bool ran_out, int64_t done) {
    if (failure->kind == ERROR_INTERRUPTED)
        return string_format("interrupted after %s iterations", units_count((double)done).text);
    if (ran_out)
        return string_format("the target ran out of memory after %s iterations", units_count((double)done).text);
    return autopsy->ending ? string_format("%s (%s)", autopsy->ending, failure->message)
                           : string_copy(failure->message);
}

static char *describe_leaks(const Scanner *scanner) {
    size_t budgets = 0, leaks = 0, confirmed = 0;
    vector_each (finding, &scanner->scan->findings) {
        bool counts = !finding->ignored && finding->severity == SEVERITY_LEAK,
             is_budget = string_equal(finding->rule, "budget");
        budgets += counts && is_budget;
        leaks += counts && !is_budget;
        confirmed += counts && !is_budget && finding->confidence == CONFIDENCE_CONFIRMED;
    }
    Text reason = {0};
    if (leaks)
        text_addf(&reason, "%zu %sleak%s still growing after %s iterations", leaks, confirmed ? "" : "suspected ",
                  leaks == 1 ? "" : "s", units_count((double)scanner->judged_at).text);
    if (budgets)
        text_addf(&reason, "%s%zu budget%s broken", leaks ? " and " : "", budgets, budgets == 1 ? "" : "s");
    if (leaks && !confirmed)
        text_addf(&reason, "; a run with \"iterations: %" PRId64 "\" would tell a leak from a cache that is filling",
                  MAX(2100, 3 * scanner->judged_at));
    return text_take(&reason);
}

static char *describe_shortfall(const Scanner *scanner) {
    if (scanner->plan.wanted < FEWEST_ITERATIONS)
        return string_format("growth cannot be judged in fewer than %d iterations", FEWEST_ITERATIONS);
    return string_format("only %" PRId64
                         " iterations fit the time limit of %s, too few to judge growth; raise \"time_limit\"",
                         scanner->plan.done, units_duration(scanner->plan.time_limit).text);
}

static void decide(Scanner *scanner, const char *trouble, const char *doubt) {
    Scan *scan = scanner->scan;
    if (findings_leak_count(&scan->findings)) {
        AUTO_FREE char *leaks = describe_leaks(scanner);
        scan->verdict = VERDICT_LEAK;
        string_replace(&scan->reason, string_format("%s%s%s", leaks, trouble ? "; then " : "", trouble ? trouble : ""));
    } else if (trouble || scanner->judged_at < FEWEST_ITERATIONS || doubt) {
        bool too_short = !trouble && scanner->judged_at < FEWEST_ITERATIONS;
        string_replace(&scan->reason, too_short ? describe_shortfall(scanner) : string_copy(trouble ? trouble : doubt));
    } else {
        scan->verdict = VERDICT_CLEAN;
        string_replace(&scan->reason,
                       string_format("nothing%s keeps growing in %s iterations", scan->findings.count ? " else" : "",
                                     units_count((double)scanner->judged_at).text));
    }
}

void verdict_conclude(Scanner *scanner, Error *failure, const Autopsy *autopsy, Coverage *coverage,
                      Error *in_teardown) {
    Scan *scan = scanner->scan;
    bool was_full =
        failure && failure->kind != ERROR_INTERRUPTED && (autopsy->out_of_memory || scanner->monitor.near_the_limit);
    /* An attached process cannot say why it ended. */
    bool ran_out = was_full && (autopsy->out_of_memory || (autopsy->ending && !autopsy->output));
    if (was_full && scanner->connected)
        judge_after_exhaustion(scanner, ran_out);
    findings_move(&scanner->growth, &scan->findings);
    check_budgets(scanner, coverage);
    findings_sort(&scan->findings);
    add_warnings(scanner);

    AUTO_FREE char *trouble = failure ? describe_failure(failure, autopsy, ran_out, scanner->plan.done)
                                      : string_copy(in_teardown ? in_teardown->message : NULL);
    decide(scanner, trouble, coverage->doubt);
    if (failure && in_teardown && !autopsy->ending)
        strings_add(&scan->warnings, in_teardown->message);
    if (failure && failure->kind != ERROR_INTERRUPTED && (!scan->output || !*scan->output || autopsy->ending))
        string_replace(&scan->output, string_copy(autopsy->output));
    scan->iterations = scanner->plan.done;
    scan->seconds = scanner_seconds(scanner);
    scan->unmeasured = coverage->unmeasured;
    free(coverage->doubt);
    error_free(failure);
    error_free(in_teardown);
}
