/* The state of one scan, shared by the files of this folder. */
#pragma once

#include "base/process.h"
#include "device-pool/driver.h"
#include "heap/growth/series.h"
#include "orchestrator/scan/plan.h"
#include "orchestrator/scan/scan.h"
#include "orchestrator/scan/triggers.h"

typedef struct {
    size_t census;
    Sample settled; /* just after the collection that came before it */
    bool scheduled;
} Checkup;

typedef struct {
    Triggers triggers;
    bool busy; /* talking to the target, which a poll must not interrupt */
    double next_poll_at;
    int64_t next_poll_iteration;
    Sample last;
    Sample peak[METRIC_COUNT]; /* the sample with the highest value of each metric */
    double collecting_seconds;
    double pss_before_dump;
    double pss_of_dumps; /* memory that taking dumps has left in the target */

    /* Memory after collections, early in the run. */
    Sample baseline, probed;
    double probed_rates[2]; /* of heap and PSS */
    int64_t next_probe;
    double host_allowance;
    bool near_the_limit;
} Monitor;

typedef struct {
    const Scenario *scenario;
    const ScanOptions *options;
    Scan *scan;
    Variables variables;
    HttpClient *http;
    Driver *driver;
    bool connected, server_answered;
    VECTOR(Process *) helpers; /* `run` steps that left something running */
    double started_at, measuring_from;

    Plan plan;
    Monitor monitor;
    Series series;
    VECTOR(Checkup) checkups;
    int64_t step_dumps;
    Findings growth;   /* from the latest judgement */
    int64_t judged_at; /* its iteration; 0 before the first */
    bool rose_late;
} Scanner;

/* steps.c */
Error *scanner_run_steps(Scanner *scanner, const Steps *steps);
/* Runs to the end. What it leaves running is ended with the scan. */
Error *scanner_run_command(Scanner *scanner, const CommandLine *command, double timeout);

/* monitor.c */
Error *monitor_connect(Scanner *scanner);
Error *monitor_tick(void *context);
Error *monitor_after_iteration(Scanner *scanner);
/* Forces a collection and records a sample. */
Error *monitor_collect(Scanner *scanner, Sample *sample);
/* Is not recorded. */
Error *monitor_sample(Scanner *scanner, Sample *sample);
/* Whether going on would cost the host or the target too much memory. */
bool monitor_memory_is_short(const Scanner *scanner, double leaked_bytes);

/* dumps.c */
/* `settled` is NULL for a dump that the plan did not ask for. */
Error *scanner_dump(Scanner *scanner, const char *cause, const char *detail, const Sample *settled);

/* verdict.c */
Outcome verdict_judge_growth(Scanner *scanner);
/* Takes the coverage, and the errors, either of which may be NULL. */
void verdict_conclude(Scanner *scanner, Error *failure, const Autopsy *autopsy, Coverage *coverage, Error *in_teardown);

static inline double scanner_seconds(const Scanner *scanner) {
    return clock_seconds() - scanner->started_at;
}

/* The time limit leaves out the build, the start and the set-up. */
static inline double scanner_elapsed(const Scanner *scanner) {
    return scanner->measuring_from > 0 ? clock_seconds() - scanner->measuring_from : 0;
}
