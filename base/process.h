/* A child command and everything that it starts. Both output streams are collected during every wait. */
#pragma once

#include "base/keeper.h"
#include "base/procfs.h"
#include "base/waiting.h"

typedef struct Process Process;

Error *process_start(const Command *command, Process **out);
/* Ends every process that is left (SIGTERM, then SIGKILL after 3 s) and frees. Accepts NULL. */
void process_stop(Process *process);

/* From now on gives each whole line of output to the listener, which must not wait. */
void process_listen(Process *process, void (*listener)(void *context, const char *line), void *context);

Error *process_send(Process *process, const char *text, Deadline deadline);
/* Waits until it has read all that was sent. */
Error *process_await_reading(Process *process, Deadline deadline);
void process_close_input(Process *process);
/* Consumes the output up to the end of the first line that contains `wanted`. */
Error *process_expect(Process *process, const char *wanted, Deadline deadline);
/* Waits for the command itself, and fails unless it exits with 0. */
Error *process_finish(Process *process, Deadline deadline);

/* True when neither the command nor anything that it started is running. */
bool process_gone(const Process *process);
/* "exited with code 1" or "was killed by SIGABRT"; NULL while the command runs. */
const char *process_ending(const Process *process);
void process_members(const Process *process, Pids *out);
/* All that no `process_expect` has consumed. */
const char *process_unread(const Process *process);
/* What the last `process_expect` found, up to the end of its line. */
const char *process_heard(const Process *process);
/* Whether the recent output, consumed or not, has this text. */
bool process_said(const Process *process, const char *text);
/* The last lines of output, without secrets. */
char *process_last_lines(const Process *process, int count);
