/* What is sampled while a scenario runs. */
#pragma once

#include "base/units.h"

typedef enum {
    METRIC_HEAP,
    METRIC_HEAP_RATIO,
    METRIC_PSS,
    METRIC_THREADS,
    METRIC_FDS,
    METRIC_COUNT,
} Metric;

typedef enum { UNIT_BYTES, UNIT_RATIO, UNIT_COUNT } MetricUnit;

typedef struct {
    double seconds; /* since the scan began */
    int64_t iteration;
    bool collected;              /* taken right after a forced collection */
    double values[METRIC_COUNT]; /* not-a-number where not measured */
} Sample;

/* As in scenarios, JSON and the database. Ends with NULL. */
extern const char *const METRIC_NAMES[];

/* METRIC_COUNT when unknown. */
Metric metric_named(const char *name);
const char *metric_title(Metric metric);
MetricUnit metric_unit(Metric metric);
bool metric_parse(Metric metric, const char *string, double *value);
Spelling metric_spell(Metric metric, double value);
Sample sample_empty(void);
