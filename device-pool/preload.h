/* The native agent in a program that a scan launches. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

/* Makes the folder for the records, and adds the settings that load the agent before `already`, the target's own
 * preloads. */
Error *preload_prepare(const char *already, char **folder, Strings *environment);
/* An exec keeps the process id, and leaves the earlier program's record behind. */
bool preload_is_recording(pid_t pid, const char *record);
/* Waits a moment for the process's record, and says why when there is none. */
Error *preload_find_record(const char *folder, pid_t pid, char **record);
