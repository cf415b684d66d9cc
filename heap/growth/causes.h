/* Which groups of a series grow, and which references are to blame. */
#pragma once

#include "heap/growth/series.h"
#include "heap/growth/trend.h"

/* The censuses to judge, by rising iteration. The last one is the series' last. */
typedef struct {
    size_t census[TREND_MOST_POINTS];
    size_t count;
} Evidence;

typedef struct {
    bool count_grows, bytes_grow;
    bool is_top;       /* it grows, and no growing holder explains that */
    bool is_leaked;    /* a top, or multiplying with one */
    bool is_anchor;    /* the last named reference above a top */
    uint32_t cause;    /* that of the nearest anchor at or above it; NONE when there is none */
    double gain_below; /* bytes in the last interval, its own included */
} GroupState;

typedef struct {
    uint32_t anchor, top;
    uint32_t shown;    /* the group whose class names the leak */
    bool enters_chain; /* the anchor is one end of a linked structure */
    bool wanders;      /* seen only in class totals, because its path differs between dumps */
    Trend count, bytes;
} Cause;

typedef struct {
    const Series *series;
    const Evidence *evidence;
    GroupState *state; /* by group */
    VECTOR(Cause) causes;
} Causes;

Causes causes_find(const Series *series, const Evidence *evidence);
void causes_free(Causes *causes);
