/* Carrying out a plan. Its job only submits other jobs, each under a key, and waits for them. So it can be killed at
 * any point and run again from the top, and nothing is done or counted twice. */
#pragma once

#include "scenarios/lab.h"
#include "store/store.h"

/* Adds the verdict and its evidence to the document. */
Error *plan_perform(Store *store, const Lab *lab, int64_t job_id, json_t *document);
