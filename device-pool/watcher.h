/* The watcher agent in a JVM that a scan launches. */
#pragma once

#include "agents/protocol.h"
#include "device-pool/local.h"

typedef struct {
    char *path; /* of its record; NULL without the agent */
    WatcherRecord heard;
} Watching;

/* Adds the settings that load the agent. */
Error *watcher_prepare(Local *local, Strings *environment);
Error *watcher_connect(const Local *local, Watching *watching);
/* What it has asked for since the last call. */
Alarm watcher_listen(Watching *watching);
void watcher_coverage(const Local *local, const Watching *watching, Coverage *coverage);
