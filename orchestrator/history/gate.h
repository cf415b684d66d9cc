/* Lets a team with old leaks fail a build only for those that are new, or clearly faster. */
#pragma once

#include "orchestrator/history/workbench.h"

/* A commit, or else a stored run. */
typedef struct {
    char *commit, *label;
    int64_t run_id;
} Baseline;

/* Fills in the scan's gate and each leak's standing. The baseline is measured unless a stored run will do. The gate is
 * "not measured" when the scan did less than the baseline, or has a leak and the baseline cannot be measured. */
void gate_judge(Workbench *bench, const Baseline *baseline, const Scenario *scenario, Scan *scan);
/* Fails when a scan of another revision would only measure the same build again. */
Error *gate_check(const Scenario *scenario, const Repository *repository);
void baseline_free(Baseline *baseline);
