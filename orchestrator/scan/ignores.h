/* A scenario's known leaks. */
#pragma once

#include "model/finding.h"
#include "scenarios/scenario.h"

/* The reason of the first entry that matches and has not expired, or NULL. `scenario` is a const Scenario. */
const char *ignores_reason(const Finding *finding, void *scenario);
/* Names the entries that have expired. */
void ignores_warn(const Scenario *scenario, Strings *warnings);
