/* What the drivers of programs on this host share: launching or attaching, finding the process that matters behind
 * launcher scripts, its input and output, and what Linux knows about it. */
#pragma once

#include "base/process.h"
#include "device-pool/driver.h"

typedef struct {
    const char *name;
    /* Must be certain: a signal that wakes this runtime's debugger would end any other program. */
    bool (*runs_in)(pid_t pid);
    /* Whether this is only a build tool or a package manager that starts the real program. */
    bool (*is_launcher)(const char *command_line);
    const char *const *out_of_memory_signs;
} Runtime;

typedef struct {
    Driver driver;
    const Runtime *runtime;
    Process *process; /* NULL when attached */
    pid_t attached_to, pid;
    uint64_t start_time;
    double checked_at;
    bool port_chose_it;
    char *agent_folder; /* NULL without an agent */
} Local;

/* Launches with these extra settings, which may be NULL, or finds the process to attach to. */
Error *local_start(Local *local, const Runtime *runtime, const Strings *environment);
/* Sets `pid`, and finds the native agent's record. */
Error *local_find_process(Local *local);
/* The value that the target will see for a variable of the environment; never NULL. */
Error *local_environment(const Local *local, const char *name, char **value);
void local_sample(const Local *local, Sample *sample);
/* Waits for a descriptor of a request, but no longer than the process lives. */
Error *local_wait(Local *local, struct pollfd *fds, size_t count, Deadline deadline, const char *awaited);

/* These fit a DriverType as they are. */
Error *local_step(Driver *driver, const Step *step, const char *text, Deadline deadline);
Error *local_catch_up(Driver *driver);
Error *local_check(Driver *driver);
void local_coverage(Driver *driver, Coverage *coverage);
void local_autopsy(Driver *driver, Autopsy *autopsy);
void local_stop(Driver *driver);
