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
/* Fails when a scan of another revision would only measure the same build again. */
Error *gate_check(const Scenario *scenario, const Repository *repository);
void baseline_free(Baseline *baseline);
