/* The local handles that an ArkTS runtime reports in hilog, when it is set to do so in place of the trace. */
#pragma once

#include "heap/native/htrace.h"

/* Adds a site for each stack. The log has each once, however often it leaked. */
void handle_log_read(const char *log, const TraceOptions *options, HandleTrace *trace);
