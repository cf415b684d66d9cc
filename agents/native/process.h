/* Whether this process records: the start, fork and exit.
 *
 * A forked child starts from nothing, and only when it first acquires something. So fork takes no lock and copies no
 * table, a child that goes straight to exec makes no file, and what a child inherits stays on its parent's account. */
#pragma once

#include "lock.h"

#include <stdbool.h>
#include <sys/types.h>

typedef enum { PROCESS_FRESH, PROCESS_RECORDING, PROCESS_PASSING } ProcessPhase;

/* The kernel zeroes this in a child, even in one made without fork's handlers. */
typedef struct {
    ProcessPhase phase;
    pid_t pid;
    Lock starting;
} Process;

extern Process *process;

/* Set while libc or the allocator works for a hook: what they acquire meanwhile is part of what the hook counts. */
extern _Thread_local volatile bool inside_hook;

bool process_start(void);

/* For hooks that release. */
static inline bool process_is_recording(void) {
    return __atomic_load_n(&process->phase, __ATOMIC_ACQUIRE) == PROCESS_RECORDING;
}

/* For hooks that acquire. */
static inline bool process_records(void) {
    ProcessPhase phase = __atomic_load_n(&process->phase, __ATOMIC_ACQUIRE);
    return __builtin_expect(phase == PROCESS_RECORDING, 1) || (phase == PROCESS_FRESH && process_start());
}

/* A child of vfork runs in its parent's memory, with descriptors of its own. It costs a system call to tell. */
bool process_is_borrowed(void);
