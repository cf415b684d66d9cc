/* HarmonyOS's recording of handles (.htrace), read into the tallies that the handles agent would have kept. */
#pragma once

#include "base/intmap.h"
#include "heap/native/sites.h"

typedef struct {
    int pid;
    const Strings *libraries; /* unstripped copies on this host, matched by file name */
    Strings *warnings;
} TraceOptions;

typedef struct {
    Sites sites;
    VECTOR(Stack) script_stacks; /* by site */
    IntMap site_of_address;      /* of each global handle; NONE once it is deleted */
    double last_event;           /* by the device's clock; 0 without one */
} HandleTrace;

/* Fills in the censuses that `trace->sites` already has; `moments` has the device's clock at each. Free the trace
 * either way. */
Error *htrace_read(const char *path, const TraceOptions *options, const double *moments, HandleTrace *trace);
/* Keeps a path of the device from being opened on this host. */
const char *htrace_module_prefix(const char *path);
void htrace_free(HandleTrace *trace);
