/* What the handles agent knows beyond its tallies: JavaScript stacks, and which objects its references hold. */
#pragma once

#include "heap/growth/series.h"
#include "model/finding.h"

/* Completes the agent's findings from the files beside its record, and drops the growth that they explain. `series` is
 * NULL when its latest dump is not the one that the agent last numbered. */
void handles_link(const char *record, Series *series, Findings *of_agent, Findings *growth);
/* The same for ArkTS, whose dumps name each reference's address if the app has asked for that. */
void handles_link_by_address(const IntMap *site_of_address, Series *series, Findings *of_agent, Findings *growth);
