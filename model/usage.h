/* Memory use in figures that add up, so that the figures of days, versions and models can be joined. */
#pragma once

#include "base/json.h"

/* What a user or a run may have met. A bit for each makes a set. */
typedef enum { TROUBLE_HEAP, TROUBLE_THREADS, TROUBLE_LOW_MEMORY, TROUBLE_COUNT } Trouble;

typedef enum {
    COUNT_USERS, /* then those with each trouble */
    COUNT_RUNS = COUNT_USERS + 1 + TROUBLE_COUNT,
    COUNT_SAMPLES = COUNT_RUNS + 1 + TROUBLE_COUNT,
    COUNT_LOW_MEMORY_EVENTS,
    COUNT_IMAGES,
    COUNT_LARGE_IMAGES,
    USAGE_COUNTS,
} UsageCount;

typedef enum { LEVEL_STARTUP_PSS, LEVEL_PSS, LEVEL_HEAP, USAGE_LEVELS } UsageLevel;

/* Each bucket is 2% wider than the one before, from 1 KB to 1 TB, so a percentile is right to 1%. */
enum { USAGE_BUCKETS = 1052 };

typedef struct {
    int64_t counts[USAGE_COUNTS];
    double sums[USAGE_LEVELS];
    int64_t buckets[USAGE_LEVELS][USAGE_BUCKETS];
} Usage;

/* Passes over not-a-number. */
void usage_add_level(Usage *usage, UsageLevel level, double bytes);
/* The stored form, and adding one to the figures. */
char *usage_pack(const Usage *usage);
void usage_add_packed(Usage *usage, const char *packed);
/* Sets a key for each count and level. */
void usage_describe(const Usage *usage, json_t *row);
