#include "orchestrator/scan/counters.h"

#include "heap/growth/growth.h"

/* Runtimes start a few threads and open a few files as they warm up, and allocators work in large steps. A metric
 * without a floor is not judged. */
static const Floor FLOORS[METRIC_COUNT] = {
    [METRIC_HEAP] = GROWTH_HEAP_FLOOR,      [METRIC_THREADS] = {0.005, 5},        [METRIC_FDS] = {0.005, 5},
    [METRIC_NATIVE_HEAP] = {4096, 1 << 20}, [METRIC_GRAPHICS] = {16384, 4 << 20}, [METRIC_VIEWS] = {0.1, 5},
    [METRIC_ACTIVITIES] = {0.005, 2},       [METRIC_DOM_NODES] = {0.1, 5},        [METRIC_LISTENERS] = {0.1, 5},
};

bool counters_judge(Metric metric, const Trend *trend, bool by_minute, const char *process, Findings *out) {
    if (trend->count < 3 || FLOORS[metric].rate == 0 || !trend_grows(trend, FLOORS[metric]))
        return false;
    Finding finding = finding_new(METRIC_NAMES[metric], metric_title(metric));
    size_t last = trend->count - 1;
    bool is_size = metric_unit(metric) == UNIT_BYTES;
    for (size_t i = 0; i <= last; i++)
        vector_push(&finding.curve,
                    (GrowthPoint){trend->iteration[i], is_size ? 1 : trend->value[i], is_size ? trend->value[i] : 0});
    finding.count = finding.curve.items[last].count;
    finding.retained_bytes = finding.curve.items[last].bytes;
    *(is_size ? &finding.bytes_per_iteration : &finding.objects_per_iteration) = trend_rate(trend, 0);
    finding.by_minute = by_minute;
    finding.confidence = growth_is_long_enough(trend->iteration[last], by_minute) && trend_keeps_pace(trend)
                             ? CONFIDENCE_CONFIRMED
                             : CONFIDENCE_SUSPECTED;
    AUTO_FREE char *gain = string_format("+%s", metric_spell(metric, trend_rate(trend, 0)).text);
    finding_tell_growth(&finding, gain);
    if (process && strchr(process, ':'))
        strings_add(&finding.signature, strchr(process, ':'));
    finding_seal(&finding);
    vector_push(out, finding);
    return true;
}

bool counters_are_objects(Metric metric) {
    return metric == METRIC_VIEWS || metric == METRIC_ACTIVITIES || metric == METRIC_DOM_NODES ||
           metric == METRIC_LISTENERS;
}

void counters_break_budget(const char *kind, Metric metric, double value, char *message, Findings *out) {
    Finding finding = finding_new("budget", string_equal(kind, "bytes_per_row") ? kind : METRIC_NAMES[metric]);
    finding.count = metric_unit(metric) == UNIT_COUNT ? value : 1;
    finding.retained_bytes = metric_unit(metric) == UNIT_BYTES ? value : 0;
    finding.message = message;
    strings_add(&finding.signature, METRIC_NAMES[metric]);
    if (kind)
        strings_add(&finding.signature, kind);
    finding_seal(&finding);
    vector_push(out, finding);
}

void counters_check_budget(Metric metric, double budget, const Sample *peak, Findings *out) {
    double value = peak->values[metric];
    if (value > budget)
        counters_break_budget(NULL, metric, value,
                              string_format("reached %s at iteration %s%s%s, above the budget of %s",
                                            metric_spell(metric, value).text, units_count((double)peak->iteration).text,
                                            peak->page ? " on the page " : "", peak->page ? peak->page : "",
                                            metric_spell(metric, budget).text),
                              out);
}

static char *start_of_note(const Finding *counter) {
    return string_format("also rising: %s, ", counter->class_name);
}

void counters_add_note(Finding *finding, const Finding *counter) {
    AUTO_FREE char *start = start_of_note(counter);
    strings_addf(&finding->notes, "%s%s", start, counter->message);
}

bool counters_adds_note(const Finding *finding, const Finding *older) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Finding counter = {.rule = (char *)METRIC_NAMES[metric], .class_name = (char *)metric_title(metric)};
        if (counters_is_noted(finding, &counter) && !counters_is_noted(older, &counter))
            return true;
    }
    return false;
}

bool counters_is_noted(const Finding *finding, const Finding *counter) {
    AUTO_FREE char *start = start_of_note(counter);
    vector_each (note, &finding->notes)
        if (string_starts(*note, start) && metric_named(counter->rule) < METRIC_COUNT)
            return true;
    return false;
}
