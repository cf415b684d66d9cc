/* Loading agents into a program that a scan launches. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

/* Gives a path without the characters that loaders split at. Makes the folder for the records, unless there is one. */
Error *agent_locate(const char *library, char **folder, Strings *environment, char **path);
/* Adds the settings that load those of `agents` that are preloaded, before `already`, the target's own
 * preloads. */
Error *preload_prepare(const Strings *agents, const char *already, char **folder, Strings *environment);
/* An exec keeps the process id, and leaves the earlier program's record behind. */
bool preload_is_recording(pid_t pid, const char *record);
/* Waits a moment for the process's record, and says why when there is none. */
Error *preload_find_record(const char *folder, pid_t pid, char **record);
