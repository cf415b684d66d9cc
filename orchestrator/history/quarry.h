/* The one leak that a bisection follows, and what each scan says about it. */
#pragma once

#include "orchestrator/history/workbench.h"

typedef struct {
    Findings names;   /* the leak as the bad end has it, then under each older name */
    Findings of_ends; /* all that the two ends have */
    Scan seen_in;     /* the bad end's; only what tells its length and coverage */
    Conduct of_good;  /* what the good end did; `seen_in` has the bad end's */
    Finding slower;   /* the good end's, when it has the leak too and the question is what sped it up; else zeroed */
} Quarry;

typedef enum {
    SIGN_UNUSABLE,
    SIGN_ABSENT,
    SIGN_FAINT, /* there, but less sure or much slower than at the bad end */
    SIGN_PRESENT,
} Sign;

/* Of the bad end's leaks, not yet `tried`: the largest that the good end lacks, else the largest that it has clearly
 * slower. `good` and `name` may be NULL. Returns whether there is one. */
bool quarry_choose(const Scan *bad, const Scan *good, const char *name, const Strings *tried, Quarry *quarry);
/* What the scan did less than both ends, or NULL. A commit that breaks the feature is not clean. */
char *quarry_shortfall(const Quarry *quarry, const Scan *scan);
/* `found` may be NULL. It is set to the scan's finding, or NULL. */
Sign quarry_read(const Quarry *quarry, const Scan *scan, const Finding **found);
/* Adds the name of a leak that neither end has, and that differs only in the name of its holder's class or file. */
void quarry_recognise(Quarry *quarry, const Scan *scan);
/* The leaks that the parent has and its child has not. The quarry may be one of them under a new name. */
Findings quarry_forerunners(const Quarry *quarry, const Scan *parent, const Scan *child);
void quarry_free(Quarry *quarry);
