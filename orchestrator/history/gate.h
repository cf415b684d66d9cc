/* Lets a team with old leaks fail a build only for those that are new, or clearly faster. */
#pragma once

#include "orchestrator/history/workbench.h"

/* A commit, or else a stored run. */
typedef struct {
    char *commit, *label;
    int64_t run_id;
} Baseline;

/* Fills in the scan's gate and each leak's standing. The baseline is measured only if the scan has a leak, and no
 * stored run will do. A baseline that cannot be measured makes the gate "not measured". */
void gate_judge(Workbench *bench, const Baseline *baseline, const Scenario *scenario, Scan *scan);
/* "new", "faster" or "known", for a leak of `findings`. */
const char *gate_standing(const Finding *leak, const Findings *findings, const Findings *of_baseline);
void baseline_free(Baseline *baseline);
