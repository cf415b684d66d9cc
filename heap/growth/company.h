/* What else piles up with a finding's objects. A path often ends at a framework's own object, and these names lead from
 * there to the program's code. */
#pragma once

#include "heap/growth/parts.h"
#include "model/finding.h"

/* Adds a note, unless the finding names them all. `belongs` is by part. */
void company_note(const Parts *parts, const bool *belongs, Finding *finding);
