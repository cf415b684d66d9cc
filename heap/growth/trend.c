#include "heap/growth/trend.h"

#include "base/memory.h"

#include <math.h>

const Floor OBJECT_FLOOR = {0.005, 2}, BYTE_FLOOR = {1, 64};

/* Allows for capacity that grows in jumps. */
static const double SLOWEST_SHARE = 1.0 / 3;
/* A longer interval needs no larger gain, or a confirming run would lose a leak that follows the clock. */
static const double LONGEST_COUNTED_INTERVAL = 2500;
/* Something that fills and empties stays within its earlier range; a leak leaves it well behind. */
static const double NEW_HIGH = 1.3;
static const double CLOCK_SPREAD = 1.5;
static const double STEADY_SHARE = 0.8, CHANCE_DEVIATIONS = 3;

double trend_gain(const Trend *trend, size_t back) {
    size_t end = trend->count - 1 - back;
    return trend->value[end] - trend->value[end - 1];
}

static double interval(const Trend *trend, size_t back) {
    size_t end = trend->count - 1 - back;
    return trend->iteration[end] - trend->iteration[end - 1];
}

double trend_rate(const Trend *trend, size_t back) {
    return trend_gain(trend, back) / interval(trend, back);
}

static bool clears(const Trend *trend, size_t back, Floor floor) {
    return trend_gain(trend, back) >= floor.rate * MIN(interval(trend, back), LONGEST_COUNTED_INTERVAL);
}

/* Asked only of a value that has fallen or slowed down at some time. */
static bool leaves_its_range(const Trend *trend) {
    double lowest = trend->value[0], highest = trend->value[0];
    bool has_fallen = false;
    for (size_t i = 1; i + 1 < trend->count; i++) {
        has_fallen |= trend->value[i] < trend->value[i - 1];
        lowest = MIN(lowest, trend->value[i]);
        highest = MAX(highest, trend->value[i]);
    }
    return (!has_fallen && trend_keeps_pace(trend)) ||
           trend->value[trend->count - 1] - lowest >= NEW_HIGH * (highest - lowest);
}

/* A leak in a timer gains the same in every second, however many iterations fit into it. */
static bool follows_the_clock(const Trend *trend) {
    double slowest = INFINITY, fastest = 0;
    for (size_t end = 1; end < trend->count; end++) {
        if (trend->seconds[end] <= trend->seconds[end - 1])
            return false;
        double rate = (trend->value[end] - trend->value[end - 1]) / (trend->seconds[end] - trend->seconds[end - 1]);
        slowest = MIN(slowest, rate);
        fastest = MAX(fastest, rate);
    }
    return trend->count > 3 && slowest > 0 && fastest <= slowest * CLOCK_SPREAD;
}

bool trend_grows(const Trend *trend, Floor floor) {
    if (trend_gain(trend, 0) < floor.last_gain || !clears(trend, 0, floor))
        return false;
    if (trend->count == 2 || follows_the_clock(trend))
        return true;
    return clears(trend, 1, floor) && trend_rate(trend, 0) >= trend_rate(trend, 1) * SLOWEST_SHARE &&
           leaves_its_range(trend);
}

bool trend_rises_late(const Trend *trend, Floor floor) {
    return trend->count > 2 && trend_gain(trend, 0) >= floor.last_gain && clears(trend, 0, floor) &&
           trend_gain(trend, 1) >= 0 &&
           MIN(trend_rate(trend, 0), trend_rate(trend, 1)) <
               MAX(trend_rate(trend, 0), trend_rate(trend, 1)) * SLOWEST_SHARE;
}

bool trend_keeps_pace(const Trend *trend) {
    for (size_t back = 1; back + 1 < trend->count; back++)
        if (trend_rate(trend, 0) < trend_rate(trend, back) * SLOWEST_SHARE)
            return false;
    return true;
}

bool trend_count_keeps_pace(const Trend *trend) {
    double expected = trend->count > 2 ? trend_rate(trend, 1) * interval(trend, 0) : 0;
    return trend_keeps_pace(trend) &&
           (expected <= 0 || trend_gain(trend, 0) >= STEADY_SHARE * expected - CHANCE_DEVIATIONS * sqrt(expected));
}
