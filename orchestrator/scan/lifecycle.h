/* The leak rules across a scan's dumps. One dump shows that an object outlived its end; a number that rises with the
 * iterations shows that the loop is the cause, in far fewer of them than growth alone needs. */
#pragma once

#include "heap/growth/series.h"
#include "model/finding.h"

/* What a framework holds for a moment after an object's end has let go by then. */
enum { LIFECYCLE_AGE_SECONDS = 5 };

typedef struct {
    double position; /* the iteration, or the minute */
    bool is_aged;    /* the target had idled for LIFECYCLE_AGE_SECONDS */
    Findings findings;
} Look;

typedef VECTOR(Look) Looks;

/* Applies the rules to the series' latest dump. */
Findings lifecycle_inspect(Series *series, bool with_advice);
/* Whether the latest look has something that rose since the one before, or that is a leak even if it does not. */
bool lifecycle_is_open(const Looks *looks);
/* Judges the latest look by the two before it. */
void lifecycle_judge(const Looks *looks, bool by_minute, Findings *out);
/* Drops the growth that is only another view of what the rules found, and keeps what it knows of the cause. */
void lifecycle_absorb(Findings *of_rules, Findings *growth);
void looks_free(Looks *looks);
