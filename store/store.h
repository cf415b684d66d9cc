/* The lab's home: one database, and a folder of dumps and reports for each run. Several processes may share it. */
#pragma once

#include "model/run.h"

typedef struct Store Store;
typedef VECTOR(int64_t) RunIds;

/* Without `create`, a home that does not exist is an error. */
Error *store_open(const char *home, bool create, Store **out);
void store_close(Store **store);

/* Absolute. */
const char *store_home(const Store *store);

/* The run counts as not finished, and so as not measured, until store_finish_run. */
Error *store_begin_run(Store *store, const char *purpose, int64_t *run_id);
/* The absolute path of a file in the run's folder. */
char *store_run_file(const Store *store, int64_t run_id, const char *name);
/* The whole scan or nothing of it. */
Error *store_add_scan(Store *store, int64_t run_id, const Scan *scan);
Error *store_finish_run(Store *store, int64_t run_id);
/* The id 0 means the latest run. Free the run either way. */
Error *store_load_run(Store *store, int64_t run_id, Run *run);
/* The runs with a scan of this key, oldest first. */
Error *store_find_runs(Store *store, const char *reuse_key, RunIds *ids);
/* The latest run in which a scenario of this name leaked. Leaves `run_id` as it is when there is none. */
Error *store_find_last_leak(Store *store, const char *scenario, int64_t *run_id);

/* An inquiry is one verification or bisection. Its reports go to `folder`. */
Error *store_begin_inquiry(Store *store, const char *kind, int64_t *id, char **folder);
Error *store_finish_inquiry(Store *store, int64_t id, const json_t *document);
