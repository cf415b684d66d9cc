/* Which commit a scan measured, and by which key a later command finds it again. */
#pragma once

#include "model/run.h"
#include "scenarios/scenario.h"

typedef struct {
    char *commit, *reuse_key; /* each may be NULL */
    bool is_modified;
} Provenance;

/* Of the scenario's folder, before anything is built there. */
Provenance provenance_of_work_tree(const Scenario *scenario, const char *home);
/* `place` is the folder of the repository in which the scenario's commands run. */
Provenance provenance_of_commit(const Scenario *scenario, const char *commit, const char *place);
void provenance_stamp(const Provenance *provenance, Scan *scan);
void provenance_free(Provenance *provenance);
