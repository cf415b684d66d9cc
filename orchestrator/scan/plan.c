#include "orchestrator/scan/plan.h"

#include <math.h>

enum { BURSTS = 4, MOST_DUMPS = 24 };

static const double DEFAULT_ITERATIONS = 2100, DEFAULT_SECONDS = 60, PHONE_SECONDS = 600;
/* With exact doubling, anything periodic would look proportional. */
static const double RATIO = 2.17;
const double DUMP_SHARES[DECIDING_DUMPS] = {0.21, 0.46, 1};
/* In a shorter interval a leak would gain too little to be seen. */
static const double LEAST_RATIO = 1.5;
static const double USABLE_SHARE_OF_TIME = 0.9, MOST_SLOWING = 1.5;
/* The default limit yields to a slow target, up to this factor, rather than give no verdict. */
static const double SOFT_LIMIT_FACTOR = 5, REQUIRED_LIMIT_FACTOR = 3;
/* It also yields while something grows, or a slow host would stop before a cache is full. Phones are too scarce. */
static const double GROWTH_LIMIT_FACTOR = 3;
/* Bounds on the far dumps: their iterations must stay cheap, and the dumps small. */
static const double FAR_SECONDS = 6, FAR_ITERATIONS = 50000, FAR_BYTES = 48e6, CONFIRMING_BYTES = 256e6;
static const double LONGEST_OUTWAITED_TIMER = 15, TIMER_SLACK = 0.5;
/* Up to here the count and not the clock decides, so that a busy host judges alike. */
#define LEAST_FAR_ITERATIONS ceil(DEFAULT_ITERATIONS *RATIO *RATIO + 1)

static double default_time_limit(const Scenario *scenario) {
    return MAX(target_is_phone(&scenario->target) ? PHONE_SECONDS : DEFAULT_SECONDS,
               scenario->idle * IDLES_PER_TIME_LIMIT);
}

Plan plan_new(const Scenario *scenario) {
    Plan plan = {
        .wanted = scenario->iterations ? (double)scenario->iterations : DEFAULT_ITERATIONS,
        .count_is_fixed = scenario->iterations != 0,
        .time_limit = scenario->time_limit,
        .limit_is_soft = scenario->time_limit == 0,
        .yields_to_growth = scenario->time_limit == 0 && !target_is_phone(&scenario->target),
        .dump_cost = 0.5,
        .memory_fit = INFINITY,
    };
    if (plan.limit_is_soft)
        plan.time_limit = plan.count_is_fixed ? INFINITY : default_time_limit(scenario);
    plan.idle = plan.limit_is_soft ? scenario->idle : MIN(scenario->idle, plan.time_limit / IDLES_PER_TIME_LIMIT);
    return plan;
}

void plan_require(Plan *plan, double iterations) {
    plan->least = iterations;
    plan->wanted = MAX(plan->wanted, iterations);
}

double plan_limit_with_growth(const Plan *plan) {
    return plan->time_limit * (plan->yields_to_growth ? GROWTH_LIMIT_FACTOR : 1);
}

/* The iteration that can be reached with time left for these dumps and pauses. */
static double time_fit(const Plan *plan, double elapsed, int dumps, int pauses) {
    double overhead = dumps * (plan->dump_cost + plan->idle) + pauses * plan->idle;
    double limit = plan->grows ? plan_limit_with_growth(plan) : plan->time_limit;
    double left = limit * USABLE_SHARE_OF_TIME - elapsed - overhead;
    if (plan->limit_is_soft && plan->dumps < DECIDING_DUMPS) /* slow dumps must not crowd out the iterations */
        left = MAX(left, plan->time_limit / 3 - plan->pace * (double)plan->done);
    return plan->pace > 0 ? MAX(plan->least, (double)plan->done + MAX(0, left) / plan->pace) : INFINITY;
}

double plan_horizon(const Plan *plan, double elapsed) {
    if (plan->dumps >= DECIDING_DUMPS)
        return plan->target;
    int pauses = plan->dumps == DECIDING_DUMPS - 1 ? plan->pauses_left : BURSTS - 1;
    double fit = MIN(plan->memory_fit, time_fit(plan, elapsed, DECIDING_DUMPS - plan->dumps, pauses));
    return floor(MIN(plan->wanted, MAX(fit, FEWEST_ITERATIONS)));
}

static double next_dump(const Plan *plan, double elapsed) {
    if (plan->dumps >= DECIDING_DUMPS) {
        bool slowed_down = plan->confirming && !plan->in_bursts && plan->interval_seconds > FAR_SECONDS / 2;
        return slowed_down ? MIN(plan->target, ceil(plan->last_dump * RATIO)) : plan->target;
    }
    double due = round(plan_horizon(plan, elapsed) * DUMP_SHARES[plan->dumps]);
    due = MAX(due, floor(plan->last_dump * LEAST_RATIO) + 1);
    return MIN(due, plan->wanted - (DECIDING_DUMPS - 1 - plan->dumps));
}

bool plan_is_overdue(const Plan *plan, double elapsed) {
    double factor = plan->limit_is_soft ? SOFT_LIMIT_FACTOR : plan->least > 0 ? REQUIRED_LIMIT_FACTOR : 1;
    return elapsed > plan->time_limit * factor + 2 * (plan->dump_cost + plan->idle);
}

Next plan_next(Plan *plan, double elapsed) {
    double coming = (double)plan->done + 1;
    if (plan->wanted < FEWEST_ITERATIONS)
        return coming > plan->wanted ? NEXT_STOP : NEXT_ITERATE;
    if (plan->finished || plan_is_overdue(plan, elapsed) ||
        (plan->dumps >= DECIDING_DUMPS && time_fit(plan, elapsed, 1, 0) < coming && plan->confirming))
        return NEXT_STOP;
    double due = next_dump(plan, elapsed);
    if (coming >= due)
        return NEXT_DUMP;
    if (plan->pauses_left && coming >= due - (due - plan->last_dump) * plan->pauses_left / BURSTS) {
        plan->pauses_left--;
        return NEXT_PAUSE;
    }
    return NEXT_ITERATE;
}

void plan_iterated(Plan *plan, double seconds) {
    plan->done++;
    plan->interval_seconds += seconds;
    /* The first iteration pays for lazy set-up, and sets the pace only if there is no time to wait for a second. */
    if (plan->done > 1 || seconds > plan->time_limit / 10)
        plan->pace += (seconds - plan->pace) * MIN(1, MAX(0.01, 2.0 / (double)plan->done));
}

/* The last interval runs in bursts, so that what waits for a timer or a collection cannot grow with its length. */
static void begin_interval(Plan *plan, double target, bool in_bursts) {
    plan->target = ceil(target);
    plan->in_bursts = in_bursts;
    plan->pauses_left = in_bursts && target - plan->last_dump >= 2 * BURSTS ? BURSTS - 1 : 0;
}

static void plan_confirmation(Plan *plan, double elapsed, Outcome outcome) {
    double done = plan->last_dump, rate = MAX(outcome.bytes_per_iteration, 1);
    double far = MAX(MIN(FAR_ITERATIONS, done + FAR_SECONDS / plan->pace), LEAST_FAR_ITERATIONS);
    far = MIN(far, MIN(FAR_BYTES / rate, plan->memory_fit));
    far = MIN(far, time_fit(plan, elapsed, 2, BURSTS - 1));
    if (!plan->confirming && far >= done * RATIO * RATIO)
        begin_interval(plan, far / RATIO, false);
    else if (time_fit(plan, elapsed, 1, BURSTS - 1) >= done * RATIO && done * RATIO * rate <= CONFIRMING_BYTES)
        begin_interval(plan, done * RATIO, true);
    else
        plan->finished = true;
    plan->confirming = true;
}

bool plan_can_outwait(double timer_seconds) {
    return timer_seconds <= LONGEST_OUTWAITED_TIMER;
}

/* One more interval, which ends when every timer has fired. A limit that the user did not set makes room for it. */
static void outwait_timers(Plan *plan, double elapsed, double timer_seconds) {
    Plan longer = *plan;
    longer.idle = timer_seconds + TIMER_SLACK;
    longer.confirming = longer.outwaits_timers = true;
    longer.finished = false;
    begin_interval(&longer, plan->last_dump * LEAST_RATIO, false);
    double needed = MOST_SLOWING * ((longer.target - plan->last_dump) * plan->pace + plan->dump_cost + longer.idle);
    if (plan->limit_is_soft)
        longer.time_limit = MAX(plan->time_limit, (elapsed + needed) / USABLE_SHARE_OF_TIME);
    if (time_fit(&longer, elapsed, 1, 0) >= longer.target && longer.target <= plan->memory_fit)
        *plan = longer;
}

/* Memory looked short, so the first dumps came early. The scan goes on while it can, a dump at each step of the ratio.
 */
static bool resume_after_early_dumps(Plan *plan, double elapsed) {
    double reachable = MIN(plan->wanted, time_fit(plan, elapsed, 1, BURSTS - 1)), next = plan->last_dump * RATIO;
    bool is_owed = (reachable == plan->wanted && plan->count_is_fixed) || plan->last_dump < plan->least;
    if (plan->confirming || plan->in_bursts || plan->dumps >= MOST_DUMPS ||
        reachable < plan->last_dump * (is_owed ? 1 : LEAST_RATIO) + 1)
        return false;
    bool is_last = reachable < next * LEAST_RATIO;
    begin_interval(plan, is_last ? floor(reachable) : next, is_last);
    return true;
}

void plan_dumped(Plan *plan, double elapsed, double cost, Outcome outcome) {
    /* A stall just before the dump says little about the next interval. */
    if ((double)plan->done > plan->last_dump && plan->interval_seconds > 0)
        plan->pace = MIN(plan->pace, MOST_SLOWING * plan->interval_seconds / ((double)plan->done - plan->last_dump));
    plan->dumps++;
    plan->last_dump = (double)plan->done;
    plan->dump_cost = cost * (outcome.grows ? RATIO : 1.2);
    plan->interval_seconds = 0;
    plan->grows = outcome.grows && plan->dumps >= DECIDING_DUMPS;
    if (plan->outwaits_timers) {
        plan->finished = true;
    } else if (plan->dumps == DECIDING_DUMPS - 1) {
        double horizon = plan_horizon(plan, elapsed);
        bool ends_early = horizon < plan->wanted && horizon >= floor(plan->memory_fit);
        bool can_confirm =
            !plan->count_is_fixed && time_fit(plan, elapsed, 2, BURSTS - 1) >= plan->wanted * RATIO * 1.2;
        begin_interval(plan, horizon, !ends_early && !can_confirm);
    } else if (plan->dumps >= DECIDING_DUMPS &&
               (outcome.must_not_grow_further || !resume_after_early_dumps(plan, elapsed))) {
        bool is_open = outcome.grows || (outcome.rises_late && !plan->confirming);
        bool may_level_off = outcome.grows && outcome.eases && plan->last_dump * RATIO <= FAR_ITERATIONS;
        /* Time looked too short for two far dumps at once, but may now allow the second. */
        bool is_short = outcome.grows && plan->last_dump * RATIO <= LEAST_FAR_ITERATIONS * LEAST_RATIO &&
                        plan->last_dump * RATIO * outcome.bytes_per_iteration <= FAR_BYTES;
        plan->finished = !is_open || outcome.must_not_grow_further ||
                         (plan->in_bursts && !may_level_off && !is_short) || plan->count_is_fixed;
        if (!plan->finished)
            plan_confirmation(plan, elapsed, outcome);
        if (plan->finished && outcome.timer_seconds >= plan->idle && outcome.timer_seconds > 0 &&
            !plan->count_is_fixed && !outcome.must_not_grow_further)
            outwait_timers(plan, elapsed, outcome.timer_seconds);
    }
}
