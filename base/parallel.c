#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    atomic_size_t next;
    size_t count;
    ParallelTask *task;
    void *context;
} Work;

size_t parallel_workers(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return MIN((size_t)CPU_COUNT(&allowed), PARALLEL_MOST_WORKERS);
}

static void *work_off(void *context) {
    Work *work = context;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(work->context, index);
    return NULL;
}

void parallel_for(size_t count, ParallelTask *task, void *context) {
    Work work = {.count = count, .task = task, .context = context};
    pthread_t helpers[PARALLEL_MOST_WORKERS];
    size_t wanted = MIN(count, parallel_workers()), started = 0;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work_off, &work) == 0)
        started++;
    work_off(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
}
