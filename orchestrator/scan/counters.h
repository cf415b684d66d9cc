/* Findings that come from samples alone: counters that keep rising, and broken budgets. */
#pragma once

#include "heap/growth/trend.h"
#include "model/finding.h"
#include "model/metric.h"

/* Adds a finding when the count of threads or descriptors keeps rising. */
void counters_judge(Metric metric, const Trend *trend, Findings *out);
/* Adds a finding when the peak is above the budget. */
void counters_check_budget(Metric metric, double budget, const Sample *peak, Findings *out);
