/* A package's images against the limits, as a listing and as a scan that can be stored and triaged. */
#pragma once

#include "orchestrator/images/package.h"
#include "store/store.h"

typedef struct {
    ImageLimits limits;
    double density; /* of the screen that the images are decoded for */
    PackagedImages images;
} Audit;

void audit_free(Audit *audit);
/* "findings", the largest first, "unreadable" and "skipped"; with `lists_all` also "images". */
json_t *audit_to_json(const Audit *audit, bool lists_all);
/* With one finding for each resource. It has a gap unless there are images, and all could be read. Its
 * verdict is that of a leak when it has findings, since they fail the check. */
Scan audit_to_scan(const Audit *audit, const char *label);
/* As a run of its own. Free the run either way. */
Error *audit_store(Store *store, const Scan *scan, Run *run);
