/* A scenario, moved into the built checkout of a commit. */
#pragma once

#include "model/run.h"
#include "orchestrator/history/checkout.h"
#include "scenarios/scenario.h"

typedef struct {
    Scenario scenario; /* borrows all from the original, but its folder */
    Checkout checkout;
} Build;

/* Fetches or builds, unless that was done before. When the commit cannot be had or built, `failed` gets the result
 * of its scan; else its name stays NULL. Close the build either way. */
Error *build_open(const Repository *repository, const char *commit, const char *place, const Scenario *scenario,
                  bool rebuilds, Build *build, Scan *failed);
/* Makes the files of the findings relative to the checkout, which will be gone when they are read. */
void build_shorten_paths(const Build *build, Findings *findings);
void build_close(Build *build);
