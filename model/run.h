/* A run is one `leaklab run`; it holds one scan for each scenario. */
#pragma once

#include "model/finding.h"
#include "model/metric.h"
#include "model/summary.h"

/* In rising order of weight: the heaviest scan decides a run. */
typedef enum { VERDICT_CLEAN, VERDICT_NOT_MEASURED, VERDICT_LEAK } Verdict;

typedef struct {
    char *cause;  /* "scheduled", "step", or the trigger's name */
    char *detail; /* the cause in words */
    char *file;
    char *process; /* NULL for a target of one process */
    int64_t iteration;
    double seconds;
    HeapSummary summary; /* empty for scheduled dumps, whose evidence is in the findings */
} Dump;

typedef struct {
    char *name, *scenario_file, *target_kind;
    char *device, *device_model; /* NULL on this host */
    char *rerun;                 /* the command that repeats this scan */
    Verdict verdict;
    char *reason;
    char *output;                 /* the target's last lines, when something went wrong */
    char *screenshot, *hierarchy; /* at a failed step: a PNG file, and an outline of the views */
    int64_t iterations;
    double seconds;
    Strings work;       /* what the steps were seen to do */
    Strings labels;     /* the pages and processes that samples name */
    Strings unmeasured; /* kinds of memory that the verdict does not cover */
    Strings warnings;
    Findings findings;
    VECTOR(Dump) dumps;
    VECTOR(Sample) samples;
} Scan;

typedef struct {
    int64_t id;
    char *started_at; /* ISO 8601, UTC */
    char *report;     /* the HTML file */
    bool finished;
    VECTOR(Scan) scans;
} Run;

extern const char *const VERDICT_NAMES[];

Verdict verdict_named(const char *name);
/* A run that did not finish, or has no scan, is never clean. */
Verdict run_verdict(const Run *run);
/* The mean and the peak of each metric, over the whole target's samples on one page. Returns how many there are. */
size_t scan_page_figures(const Scan *scan, const char *page, Sample *mean, Sample *peak);
/* Takes secrets out of every text that came from the target or the scenario. */
void scan_redact(Scan *scan);
void scan_free(Scan *scan);
void run_free(Run *run);
