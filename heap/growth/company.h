/* What else piles up with a finding's objects. A path often ends at a framework's own object, and these names lead from
 * there to the program's code. */
#pragma once

#include "heap/growth/causes.h"
#include "model/finding.h"

/* Adds a note, unless the finding names them all. `belongs` is by cause. */
void company_note(const Causes *causes, const bool *belongs, Finding *finding);
