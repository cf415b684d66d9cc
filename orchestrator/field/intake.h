/* Takes a report into the figures, the issues and the watch for spikes. */
#pragma once

#include "orchestrator/field/report.h"
#include "scenarios/lab.h"

typedef struct {
    Store *store;
    const Lab *lab;
    FieldReport *report;
    double now;
    /* May be NULL. It runs in the same transaction, if the report is new. */
    Error *(*also)(void *intake);

    bool is_new, has_spiked;
    int64_t too_old; /* observations */
} Intake;

/* All of it or nothing, and nothing of a report that was taken before. */
Error *intake_take(Intake *intake);
/* A scan's samples count beside the field's. `app` stands in when the scenario names none. */
Error *intake_scan(Store *store, const Lab *lab, const Scan *scan, int64_t run_id, const char *app);

/* For the files of this folder. */
Error *figures_add(Intake *intake);
Error *spikes_watch(Intake *intake);
/* Only the report's findings. Doing so twice does no harm. */
Error *leaks_add(Intake *intake);
/* A bit for each Trouble, and for TROUBLE_ALARM. */
int64_t intake_troubles(const Intake *intake, const Observation *observation);
