/* Measuring one scenario on one commit after another, always on the same device. Every scan is stored as a run of its
 * own, and stands in for the next one that is asked for with the same commit and scenario. */
#pragma once

#include "orchestrator/history/repository.h"
#include "orchestrator/scan/scan.h"
#include "store/store.h"

typedef struct {
    Store *store;
    const Lab *lab;
    const Repository *repository; /* NULL when no commit is measured */
    const char *place;            /* the scenario's folder within it */
    const char *purpose;
    const char *rerun; /* the command that the stored runs name */
    bool is_fresh;     /* reuses no stored run */
    char *device;      /* set by the first scan that has one, unless the user named it */
} Workbench;

typedef struct {
    const Scenario *scenario;
    const char *commit; /* NULL measures the scenario's folder as it is */
    int64_t least_iterations;
    double ends_at; /* by the clock, for the scan and `more_scans` others like it; 0 without a deadline */
    int more_scans;
    bool rebuilds;
} Order;

typedef struct {
    Scan scan;
    int64_t run_id; /* 0 for a scan that never started */
    bool is_unbuilt, is_reused;
    bool was_hurried; /* the deadline gave it less time than the scenario would */
} Trial;

typedef VECTOR(Trial) Trials;

/* A commit that does not build is a result, not an error. Free the trial either way. */
Error *workbench_measure(Workbench *bench, const Order *order, Trial *trial);
/* Adds the stored scans of this commit and scenario that ran to their end, oldest first. Those of a work tree may have
 * measured files that git ignores, so they count only `with_work_trees`. */
Error *workbench_recall(Workbench *bench, const Order *order, bool with_work_trees, Trials *trials);
/* The scan of a stored run that is of this scenario, on the bench's device if it has one. */
Error *workbench_load(Workbench *bench, int64_t run_id, const Scenario *scenario, Trial *trial);
/* Later scans go to this scan's device. */
void workbench_adopt(Workbench *bench, const Scan *scan);
void workbench_free(Workbench *bench);
void trial_free(Trial *trial);
void trials_free(Trials *trials);
/* For reports. */
json_t *trial_to_json(const Workbench *bench, const Trial *trial);
