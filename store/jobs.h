/* The queue. A job is queued, running, done or cancelled, and every move is one transaction that holds only for the
 * current attempt. So a job ends exactly once, whoever dies or answers late. */
#pragma once

#include "store/store.h"

extern const char *const PRIORITY_NAMES[];
/* Follows the plan's name in the title of such a job. */
#define JOB_FOR_A_SPIKE ", for a spike"

typedef struct {
    const char *kind, *title, *priority;
    const json_t *need, *spec;
    double time_limit;
    int64_t parent;  /* may be 0 */
    const char *key; /* may be NULL. A job with this key is added only once */
} NewJob;

typedef struct {
    const char *worker, *seat, *device; /* no device for a slot of the host */
} Seat;

typedef enum {
    OUTCOME_RESULT,
    OUTCOME_FAULT,    /* of the lab; tried again a few times */
    OUTCOME_LOST,     /* with its worker; tried again, unless it seems to kill them */
    OUTCOME_RELEASED, /* by a worker that shuts down; always tried again */
} JobOutcome;

typedef struct {
    int64_t id, attempt;
    JobOutcome outcome;
    const char *verdict, *reason, *log;
    const json_t *result;
    const json_t *next_need; /* for another attempt; NULL keeps the need */
    int64_t retries;         /* after faults */
} JobEnd;

Error *jobs_submit(Store *store, const NewJob *job, int64_t *id);
/* The needs that have queued jobs, as rows with "need" as text. */
Error *jobs_needs(Store *store, json_t **needs);
/* Starts the job whose turn it is, among those with any of these needs. `job` stays NULL when there is none. Needs
 * without a job are removed from the list. */
Error *jobs_claim(Store *store, const Seat *seat, Strings *needs, json_t **job);
/* `is_accepted` is false when the job has been taken from this attempt. Saying it twice does no harm. */
Error *jobs_end(Store *store, const JobEnd *end, bool *is_accepted);
/* With the jobs that it has submitted. One that runs is ended by its worker. */
Error *jobs_cancel(Store *store, int64_t id);
/* Ends the queued jobs of a need that were submitted more than `seconds` ago, as not measured. */
Error *jobs_expire(Store *store, const char *need, double seconds, const char *reason);
/* Keeps something for the job's later attempts. */
Error *jobs_note(Store *store, int64_t id, const json_t *notes);

/* With its "attempts". NULL when there is none. */
Error *jobs_get(Store *store, int64_t id, json_t **job);
/* Newest first. `state` may be NULL, and `before` and `parent` 0. */
Error *jobs_list(Store *store, const char *state, int64_t parent, int64_t before, int64_t most, json_t **jobs);
/* How many queued jobs with the same need go before this one, counted up to `most`. */
Error *jobs_count_ahead(Store *store, int64_t id, int64_t most, int64_t *count);
/* Rows of "state" and "count". */
Error *jobs_tally(Store *store, json_t **rows);
/* The latest job of a plan, or the latest that is done. NULL when there is none. */
Error *jobs_last_of_plan(Store *store, const char *plan, bool is_done, json_t **job);

/* When the plan is due, by the rule that it had then: "rule" and "due_at". NULL when it was never scheduled. */
Error *schedules_get(Store *store, const char *plan, json_t **row);
Error *schedules_set(Store *store, const char *plan, const char *rule, double due_at);
