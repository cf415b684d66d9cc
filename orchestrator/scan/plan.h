/* When to pause, dump and stop. It only computes, from the counts and times that it is told.
 *
 * Three dumps near 0.21 N, 0.46 N and N decide whether anything grows. If something does, two more, as late as time
 * allows, let a cache reach its bound, and further ones follow while the growth eases off. A last one waits for
 * timers that pile up. N shrinks to fit the time limit and the memory that is left. */
#pragma once

#include "scenarios/scenario.h"

enum { DECIDING_DUMPS = 3, IDLES_PER_TIME_LIMIT = 30 };
extern const double DUMP_SHARES[DECIDING_DUMPS];

typedef enum {
    NEXT_ITERATE,
    NEXT_PAUSE, /* idle and collect, then iterate */
    NEXT_DUMP,  /* idle and collect, iterate, then dump */
    NEXT_STOP,
} Next;

typedef struct {
    double wanted, least, time_limit, idle;
    bool count_is_fixed, limit_is_soft, yields_to_growth;

    int64_t done;
    double pace;       /* seconds for an iteration */
    double dump_cost;  /* seconds for a dump and its analysis */
    double memory_fit; /* the iteration at which memory would get short */

    int dumps;
    double last_dump; /* its iteration */
    double target;    /* of the next dump, from the fourth on */
    double interval_seconds;
    int pauses_left; /* in this interval */
    bool grows, in_bursts, confirming, outwaits_timers, finished;
} Plan;

/* What the last three or more dumps showed. */
typedef struct {
    bool grows;
    double bytes_per_iteration;
    bool must_not_grow_further;
    bool rises_late;      /* something gained in the last interval, but far more or less than before */
    bool eases;           /* all that grows does so more slowly than before */
    double timer_seconds; /* the longest delay of timers that pile up, among those that plan_can_outwait */
} Outcome;

Plan plan_new(const Scenario *scenario);
/* Only memory, or a far overrun of the time limit, then keeps the scan from reaching this iteration. */
void plan_require(Plan *plan, double iterations);
/* The time limit once something is seen to grow. */
double plan_limit_with_growth(const Plan *plan);
bool plan_can_outwait(double timer_seconds);
/* The iteration that the current part of the plan runs up to. */
double plan_horizon(const Plan *plan, double elapsed);
Next plan_next(Plan *plan, double elapsed);
void plan_iterated(Plan *plan, double seconds);
/* `outcome` is ignored before the third dump. */
void plan_dumped(Plan *plan, double elapsed, double cost, Outcome outcome);
/* Whether the scan must end now, even inside a step. */
bool plan_is_overdue(const Plan *plan, double elapsed);
