#include "orchestrator/history/gate.h"

#include "orchestrator/history/evidence.h"
#include "orchestrator/history/likeness.h"
#include "reports/progress.h"

const char *gate_standing(const Finding *leak, const Findings *findings, const Findings *of_baseline) {
    const Finding *old = likeness_find(of_baseline, leak);
    if (old)
        return likeness_is_faster(leak, old) ? "faster" : "known";
    return likeness_find_unmatched(of_baseline, findings, leak, likeness_is_renamed) ? "known" : "new";
}

/* Returns the iterations that the baseline must have run to be sure that it lacks the leaks that it does not show. */
static int64_t mark_standings(Scan *scan, const Scan *old) {
    int64_t needed = 0;
    vector_each (leak, &scan->findings) {
        if (!finding_counts(leak))
            continue;
        string_replace(&leak->standing, string_copy(gate_standing(leak, &scan->findings, &old->findings)));
        if (string_equal(leak->standing, "new") && !evidence_would_show(old, leak, scan))
            needed = MAX(needed, evidence_iterations(leak, scan));
    }
    return needed;
}

static Error *get_baseline(Workbench *bench, const Baseline *baseline, const Scenario *scenario, Scan *scan,
                           Trial *old) {
    if (!baseline->commit)
        return workbench_load(bench, baseline->run_id, scenario, old);
    Order order = {scenario, baseline->commit};
    CLEANUP(trials_free) Trials stored = {0};
    TRY(workbench_recall(bench, &order, true, &stored));
    for (size_t i = stored.count; i-- > 0;) {
        if (!mark_standings(scan, &stored.items[i].scan)) {
            *old = stored.items[i];
            stored.items[i] = (Trial){0};
            return NULL;
        }
    }
    order.least_iterations = mark_standings(scan, &(Scan){0});
    progress_line("Scanning the baseline, %s", baseline->label);
    return workbench_measure(bench, &order, old);
}

static void conclude(Scan *scan, const Scan *old, bool is_unsure) {
    size_t fresh = 0, faster = 0, known = 0;
    vector_each (leak, &scan->findings) {
        if (string_equal(leak->standing, "new") && is_unsure && !evidence_would_show(old, leak, scan))
            string_replace(&leak->standing, NULL);
        fresh += string_equal(leak->standing, "new");
        faster += string_equal(leak->standing, "faster");
        known += string_equal(leak->standing, "known");
    }
    Gate *gate = &scan->gate;
    gate->verdict = fresh || faster ? VERDICT_LEAK : is_unsure || scan->gap ? VERDICT_NOT_MEASURED : VERDICT_CLEAN;
    if (gate->verdict != VERDICT_NOT_MEASURED)
        gate->reason = string_format("%zu new, %zu clearly faster, %zu known", fresh, faster, known);
    else if (is_unsure)
        gate->reason = string_format("the baseline cannot tell whether a leak is new: %s",
                                     old->gap ? old->gap : "its scan was shorter, or covered less");
    else
        gate->reason = string_format("its leaks are known, but a new one could have gone unseen: %s", scan->gap);
}

void gate_judge(Workbench *bench, const Baseline *baseline, const Scenario *scenario, Scan *scan) {
    scan->gate = (Gate){string_copy(baseline->label), NULL, scan->verdict};
    if (scan->verdict != VERDICT_LEAK) {
        scan->gate.reason = string_copy(scan->verdict == VERDICT_CLEAN ? "no leak at all" : "the scan is not complete");
        return;
    }
    CLEANUP(trial_free) Trial old = {0};
    workbench_adopt(bench, scan);
    AUTO_ERROR Error *error = get_baseline(bench, baseline, scenario, scan, &old);
    if (error)
        string_replace(&old.scan.gap, string_copy(error->message));
    conclude(scan, &old.scan, mark_standings(scan, &old.scan) > 0);
}

void baseline_free(Baseline *baseline) {
    free(baseline->commit);
    free(baseline->label);
}
