/* Whether a commit's diff only gives a leak other names. */
#pragma once

#include "model/finding.h"
#include "orchestrator/history/commits.h"

/* True when each added line that has a new name of `newer` replaces a line that differs from it only in names. A merge
 * is compared with its first parent. */
Error *renaming_shows(const Range *range, size_t commit, const Finding *older, const Finding *newer, bool *does);
