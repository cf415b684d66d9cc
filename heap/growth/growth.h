/* From a series of dumps to findings: one for each cause, the largest first. */
#pragma once

#include "heap/growth/causes.h"
#include "model/finding.h"

/* Fewer iterations cannot tell a leak from a cache that is still filling. */
enum { GROWTH_CONFIRMS_AFTER = 1000, GROWTH_CONFIRMING_MINUTES = 30 };

#define GROWTH_SLOWS_NOTE "it grows more slowly than at first: it may follow the clock, or have a distant bound"

static inline bool growth_is_long_enough(double length, bool by_minute) {
    return length >= (by_minute ? GROWTH_CONFIRMING_MINUTES : GROWTH_CONFIRMS_AFTER);
}

typedef struct {
    Evidence evidence;
    bool iterations_unknown; /* the series counts dumps instead */
    bool by_minute;          /* it counts minutes instead */
    /* May be NULL. Returns the reason for ignoring a finding, or NULL. */
    const char *(*ignore)(const Finding *finding, void *context);
    void *context;
} GrowthOptions;

/* The least growth of a whole heap that counts: it adds up many small warm-ups. */
#define GROWTH_HEAP_FLOOR \
    { 1024, 256 << 10 }

/* Returns whether something else gained only in the last interval, so that another dump would be worth taking. */
bool growth_judge(Series *series, const GrowthOptions *options, Findings *out);
