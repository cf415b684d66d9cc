#include "orchestrator/scan/counters.h"

#include "heap/growth/growth.h"

/* Runtimes start a few threads and open a few files as they warm up. */
static const Floor COUNTER_FLOOR = {0.005, 5};

void counters_judge(Metric metric, const Trend *trend, Findings *out) {
    if (trend->count < 3 || !trend_grows(trend, COUNTER_FLOOR))
        return;
    Finding finding = finding_new(METRIC_NAMES[metric], metric_title(metric));
    size_t last = trend->count - 1;
    for (size_t i = 0; i <= last; i++)
        vector_push(&finding.curve, (GrowthPoint){trend->iteration[i], trend->value[i], 0});
    finding.count = trend->value[last];
    finding.objects_per_iteration = trend_rate(trend, 0);
    finding.confidence = trend->iteration[last] >= GROWTH_CONFIRMS_AFTER && trend_keeps_pace(trend)
                             ? CONFIDENCE_CONFIRMED
                             : CONFIDENCE_SUSPECTED;
    finding.message =
        string_format("+%s per iteration, still growing after %s iterations",
                      units_count(finding.objects_per_iteration).text, units_count(trend->iteration[last]).text);
    finding_seal(&finding);
    vector_push(out, finding);
}

void counters_check_budget(Metric metric, double budget, const Sample *peak, Findings *out) {
    double value = peak->values[metric];
    if (!(value > budget))
        return;
    Finding finding = finding_new("budget", METRIC_NAMES[metric]);
    finding.count = metric_unit(metric) == UNIT_COUNT ? value : 1;
    finding.retained_bytes = metric_unit(metric) == UNIT_BYTES ? value : 0;
    finding.message =
        string_format("reached %s at iteration %s, above the budget of %s", metric_spell(metric, value).text,
                      units_count((double)peak->iteration).text, metric_spell(metric, budget).text);
    strings_add(&finding.signature, METRIC_NAMES[metric]);
    finding_seal(&finding);
    vector_push(out, finding);
}
