/* Samples a runtime with a managed heap into the spool, and dumps that heap as it climbs. Only one thread may use it.
 */
#pragma once

#include <stdbool.h>

typedef struct {
    bool (*measure)(void *context, double *used, double *limit);
    void (*collect)(void *context);
    /* The path ends in ".hprof", as the JVM demands. */
    bool (*dump)(void *context, const char *path);
    void *context;
    double dump_memory; /* that a dump needs, for each byte of the heap */
} ManagedHeap;

/* False when this process is not sampled. `seconds` gets the time between polls. */
bool sampler_start(double *seconds);
void sampler_poll(const ManagedHeap *heap);
/* For a reason of the agent's own. */
void sampler_dump(const ManagedHeap *heap);
