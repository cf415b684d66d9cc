/* Which commit brought the leak? */
#pragma once

#include "orchestrator/history/workbench.h"

typedef struct {
    const Scenario *scenario;
    const char *good, *bad;   /* full ids of commits in the mirror */
    const char *finding;      /* names the leak to follow; may be NULL */
    int64_t least_iterations; /* for the two ends */
    bool only_ranks;          /* builds nothing */
    int64_t run_id;           /* for that, the stored run that has the leak; 0 looks for one */
} BisectRequest;

/* Adds the verdict and its evidence to the document. */
Error *bisect_history(Workbench *bench, const BisectRequest *request, json_t *document);
