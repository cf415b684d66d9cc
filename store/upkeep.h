/* Keeping a home small, and copying it whole. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t files, rows;
    double bytes;
    double kept_bytes; /* of the dumps that stay */
} Tidings;

/* Deletes dumps, oldest first, that are too old or too many, or stand in the way of the reserve. Those of an open
 * issue's first and latest run stay, and so does every report. */
Error *store_prune(Store *store, const Retention *retention, Tidings *tidings);
/* One zip file with the database as it is at one moment, and the files of the runs. The lab may go on meanwhile. */
Error *store_backup(Store *store, const char *path, bool with_dumps, Tidings *tidings);
/* Only into a store that has no runs and no jobs. */
Error *store_restore(Store *store, const char *path, Tidings *tidings);
/* The same condition. It copies all rows or none, and the files to the other's storage. */
Error *store_move(Store *from, Store *to, Tidings *tidings);
/* Ends the waits that were set while the clock was more than a day ahead. */
Error *store_recover_from_clock(Store *store, double lease_seconds);
