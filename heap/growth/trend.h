/* Whether a few measurements, oldest first, show something that keeps growing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TREND_MOST_POINTS = 32 };

typedef struct {
    double iteration[TREND_MOST_POINTS], value[TREND_MOST_POINTS];
    double seconds[TREND_MOST_POINTS]; /* all zero when unknown */
    size_t count;                      /* at least 2; with only 2, warm-up cannot be told from growth */
} Trend;

/* The least that counts as growth, in each of the last two intervals. */
typedef struct {
    double rate;      /* per iteration */
    double last_gain; /* in the last interval, however short it is */
} Floor;

extern const Floor OBJECT_FLOOR, BYTE_FLOOR;

/* `back` is 0 for the last interval. */
double trend_gain(const Trend *trend, size_t back);
double trend_rate(const Trend *trend, size_t back);
bool trend_grows(const Trend *trend, Floor floor);
/* Whether it gained in the last interval, and far more or far less than in the one before. */
bool trend_rises_late(const Trend *trend, Floor floor);
/* Whether the last rate is at least a third of every earlier one. */
bool trend_keeps_pace(const Trend *trend);
/* A count must also gain nearly as much as before, chance aside, which a table of recurring keys does not while it
 * fills. */
bool trend_count_keeps_pace(const Trend *trend);
