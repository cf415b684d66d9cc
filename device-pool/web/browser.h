/* A Chromium of the scan's own: headless, with a fresh profile and a debug port on loopback. */
#pragma once

#include "base/process.h"
#include "scenarios/step.h"

typedef struct {
    Process *process;
    char *profile;
    int port;
} Browser;

/* `wanted` is a name or a path, or NULL for $LEAKLAB_BROWSER or else the usual names on PATH. */
Error *browser_find(const char *wanted, char **path);
/* Stop the browser either way. */
Error *browser_start(const char *program, Spot viewport, Browser *browser);
/* Of all its renderers, in bytes; not-a-number when unknown. */
double browser_page_memory(const Browser *browser);
void browser_stop(Browser *browser);
