/* Runs independent tasks on the host's cores and returns when all are done. */
#pragma once

#include <stddef.h>

enum { PARALLEL_MOST_WORKERS = 8 };

typedef void ParallelTask(void *context, size_t index);

size_t parallel_workers(void);
/* Calls `task` once for each index below `count`, lowest first. */
void parallel_for(size_t count, ParallelTask *task, void *context);
