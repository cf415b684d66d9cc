/* Jobs as the API shows them, with the reason why each queued one waits. */
#pragma once

#include "store/store.h"

/* Turns rows of the store into documents, in place. Without a store, it gives no reasons. */
Error *waits_describe(Store *store, json_t *jobs);
/* The same for a caller that has listed the devices already. */
Error *waits_describe_among(Store *store, json_t *devices, json_t *jobs);
/* Ends the jobs that no device or worker of the lab could run for this long. `hopeless` keeps since when, for each
 * need. */
Error *waits_expire(Store *store, double patience, json_t *hopeless);
