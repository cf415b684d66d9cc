/* Whether a commit's diff only gives a leak other names. */
#pragma once

#include "model/finding.h"
#include "orchestrator/history/commits.h"

typedef enum {
    RENAMING_NONE,     /* it removes no line with a name that only the older leak has */
    RENAMING_POSSIBLE, /* it does, among other changes */
    RENAMING_SHOWN,    /* each added line with a new name replaces a line that differs from it only in names */
} Renaming;

/* A merge is compared with its first parent. */
Error *renaming_read(const Range *range, size_t commit, const Finding *older, const Finding *newer, Renaming *out);
