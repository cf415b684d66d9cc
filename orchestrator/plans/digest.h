/* What a plan's job has to tell, also when it failed before it had a result. */
#pragma once

#include "store/store.h"

/* The plan's document, with each issue's ticket and owner as they are now. */
Error *digest_of_job(Store *store, int64_t job_id, json_t **digest);
