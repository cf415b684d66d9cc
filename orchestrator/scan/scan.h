/* One scenario, from starting its target to its verdict. */
#pragma once

#include "model/run.h"
#include "scenarios/scenario.h"

typedef struct {
    const char *dump_prefix; /* an absolute path, to which each dump's number and extension are added */
    bool skip_build;
} ScanOptions;

/* Never fails: whatever goes wrong is the reason of a `not_measured` verdict. Nothing is left running. */
Scan scan_scenario(const Scenario *scenario, const ScanOptions *options);
/* The result for a scenario that was never started. */
Scan scan_skipped(const Scenario *scenario, const char *reason);
