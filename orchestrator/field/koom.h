/* KOOM's own JSON report, in the forms of its versions 1 and 2. */
#pragma once

#include "heap/hprof/mapping.h"
#include "orchestrator/field/report.h"

Error *koom_check(const json_t *koom);
/* Fills in the "version" and the "model" that the sender has left out. */
void koom_complete_sender(const json_t *koom, json_t *sender);
/* The state of the app when it was dumped. */
void koom_observe(const json_t *koom, double now, FieldReport *report);
/* Its leaks, with the fingerprints that the same paths would get in a dump. `mapping` may be NULL. */
Error *koom_findings(Store *store, const json_t *koom, const Mapping *mapping, Findings *findings);
