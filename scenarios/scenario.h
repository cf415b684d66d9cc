/* A scenario as the user wrote it, checked. Texts are still templates: `${NAME}` is filled in when a step runs. */
#pragma once

#include "base/json.h"
#include "model/metric.h"
#include "scenarios/variables.h"

typedef enum { STEP_SEND, STEP_EXPECT, STEP_HTTP, STEP_RUN, STEP_WAIT, STEP_REPEAT, STEP_RUN_FLOW, STEP_DUMP } StepKind;
typedef enum { CAPTURE_JSON, CAPTURE_HEADER, CAPTURE_REGEX } CaptureKind;

typedef struct {
    char *name, *from;
    CaptureKind kind;
} Capture;

typedef struct {
    char *method, *url, *body, *contains;
    json_t *json;
    Variables headers;
    VECTOR(int) statuses; /* none means any below 400 */
    VECTOR(Capture) captures;
    bool cookies;
} HttpStep;

/* Either a list of words, or one line for the shell. */
typedef struct {
    Strings words;
    char *shell;
} CommandLine;

typedef struct Step Step;
typedef VECTOR(Step) Steps;

struct Step {
    StepKind kind;
    const char *name;
    char *place;    /* file:line:column */
    char *text;     /* send, expect, dump */
    double seconds; /* wait */
    double timeout; /* 0 for the scenario's */
    int64_t times;  /* repeat */
    CommandLine command;
    HttpStep http;
    Variables variables; /* runFlow */
    Steps steps;         /* repeat, runFlow */
};

typedef enum { READY_AT_ONCE, READY_OUTPUT, READY_HTTP, READY_PORT } ReadyKind;

typedef struct {
    char *kind;
    CommandLine command;
    Variables environment;
    int64_t pid;   /* to attach to; 0 otherwise */
    char *pidfile; /* the same, read when the scan starts */
    char *process; /* picks among several processes, by a part of the command line */
    bool ignores_workers;
    Strings agents;
    ReadyKind ready;
    char *ready_when;
    double ready_timeout;
} Target;

typedef struct {
    Metric metric;
    double above, jump; /* one of the two is not-a-number */
    int64_t polls;
} Trigger;

typedef struct {
    char *via, *class_name, *fingerprint; /* all that are given must match */
    char *reason, *until, *place;
} Ignore;

typedef struct {
    char *name, *variable, *file, *place;
} Secret;

typedef struct {
    char *file, *folder, *name;
    Strings tags;
    Variables variables;      /* with --set applied */
    Variables late_variables; /* templates that need ${PORT} or a secret */
    VECTOR(Secret) secrets;
    Target target;
    char *build;
    Steps setup, loop, teardown;
    int64_t iterations; /* 0 when the scan chooses */
    double time_limit;  /* 0 when not given */
    double step_timeout, idle;
    VECTOR(Trigger) triggers;
    bool default_triggers;
    double poll, dump_cooldown;
    double high_water; /* not-a-number for the target's default */
    int64_t most_dumps;
    double budgets[METRIC_COUNT]; /* not-a-number where there is none */
    VECTOR(Ignore) ignores;
} Scenario;

enum { FEWEST_ITERATIONS = 5 };

/* The first mistake is reported as "file:line:column: ...". Free the scenario either way. */
Error *scenario_load(const char *path, const Variables *overrides, Scenario *scenario);
void scenario_free(Scenario *scenario);
/* Adds the secrets' values to the variables, and has them redacted from then on. */
Error *scenario_read_secrets(Scenario *scenario);

static inline bool target_is_launched(const Target *target) {
    return !target->pid && !target->pidfile;
}
