#include "store/jobs.h"

#include "store/connection.h"

#include <math.h>

#define JOB_COLUMNS \
    "id, kind, title, state, priority, need AS need_json, spec AS spec_json, notes AS notes_json, time_limit, " \
    "parent, " \
    "submitted_at, started_at, ended_at, attempt, worker, device, is_cancelled, verdict, reason, result AS " \
    "result_json"

enum { MOST_LOSSES = 5, HOUR = 3600 };

const char *const PRIORITY_NAMES[] = {"low", "normal", "high", "urgent", NULL};
/* A priority is a head start, so no job waits for those that come more than 12 hours after it. */
static const double HEAD_STARTS[] = {0, 2 * HOUR, 6 * HOUR, 12 * HOUR};
static const char *const OUTCOME_NAMES[] = {"result", "fault", "lost", "released"};

static char *spell_need(const json_t *need) {
    return json_dumps(need, JSON_COMPACT | JSON_SORT_KEYS);
}

Error *jobs_submit(Store *store, const NewJob *job, int64_t *id) {
    AUTO_FREE char *need = spell_need(job->need), *spec = json_spell(job->spec);
    size_t priority = 0;
    while (PRIORITY_NAMES[priority + 1] && !string_equal(PRIORITY_NAMES[priority], job->priority))
        priority++;
    *id = 0;
    if (job->key)
        TRY(store_integer(store, "SELECT id FROM jobs WHERE unique_key = ?", BINDS(TEXT(job->key)), id));
    if (*id)
        return NULL;
    return store_integer(
        store,
        "INSERT INTO jobs (kind, title, priority, turn, need, spec, time_limit, parent, unique_key, submitted_at) "
        "VALUES (?, ?, ?, lab_now() - ?, ?, ?, ?, ?, ?, lab_now()) "
        "ON CONFLICT (unique_key) DO UPDATE SET unique_key = excluded.unique_key RETURNING id",
        BINDS(TEXT(job->kind), TEXT(job->title), TEXT(PRIORITY_NAMES[priority]), REAL(HEAD_STARTS[priority]),
              TEXT(need), TEXT(spec), REAL(job->time_limit), ID(job->parent), TEXT(job->key)),
        id);
}

/* It hops through the index from one need to the next, however long each queue is. */
Error *jobs_needs(Store *store, json_t **needs) {
    return store_rows(store,
                      "WITH RECURSIVE found (need) AS (SELECT min(need) FROM jobs WHERE state = 'queued' UNION ALL "
                      "SELECT (SELECT min(need) FROM jobs WHERE state = 'queued' AND need > found.need) FROM found "
                      "WHERE found.need IS NOT NULL) "
                      "SELECT need FROM found WHERE need IS NOT NULL",
                      NULL, needs);
}

static Error *find_next(Store *store, Strings *needs, int64_t *id) {
    double best = INFINITY;
    for (size_t i = needs->count; i-- > 0;) {
        AUTO_JSON json_t *first = NULL;
        TRY(store_row(store, "SELECT id, turn FROM jobs WHERE state = 'queued' AND need = ? ORDER BY turn LIMIT 1",
                      BINDS(TEXT(needs->items[i])), &first));
        if (!first) {
            free(needs->items[i]);
            needs->items[i] = needs->items[--needs->count];
        } else if (json_get_number(first, "turn") < best) {
            best = json_get_number(first, "turn");
            *id = json_get_integer(first, "id");
        }
    }
    return NULL;
}

typedef struct {
    Store *store;
    const Seat *seat;
    int64_t id;
    json_t *job;
} Claiming;

static Error *take(void *context) {
    Claiming *claiming = context;
    const Seat *seat = claiming->seat;
    TRY(store_row(claiming->store,
                  "UPDATE jobs SET state = 'running', attempt = attempt + 1, worker = ?1, seat = ?2, device = ?3, "
                  "started_at = coalesce(started_at, lab_now()) "
                  "WHERE id = ?4 AND state = 'queued' AND NOT EXISTS (SELECT 1 FROM jobs AS other WHERE other.state = "
                  "'running' AND other.seat = ?2) "
                  "RETURNING " JOB_COLUMNS ", lab_now() AS now",
                  BINDS(TEXT(seat->worker), TEXT(seat->seat), TEXT(seat->device), INTEGER(claiming->id)),
                  &claiming->job));
    return claiming->job ? store_do(claiming->store,
                                    "INSERT INTO attempts (job_id, attempt, worker, device, started_at) VALUES (?, ?, "
                                    "?, ?, lab_now())",
                                    BINDS(INTEGER(claiming->id), INTEGER(json_get_integer(claiming->job, "attempt")),
                                          TEXT(seat->worker), TEXT(seat->device)))
                         : NULL;
}

/* A job that another worker takes first is gone from the queue, so the same id twice means that the seat is taken. */
Error *jobs_claim(Store *store, const Seat *seat, Strings *needs, json_t **job) {
    *job = NULL;
    for (int64_t missed = 0; !*job;) {
        Claiming claiming = {store, seat};
        TRY(find_next(store, needs, &claiming.id));
        if (!claiming.id || claiming.id == missed)
            return NULL;
        Error *error = store_atomically(store, take, &claiming);
        if (error) {
            json_decref(claiming.job);
            return error;
        }
        *job = claiming.job;
        missed = claiming.id;
    }
    return NULL;
}

/* Without `|| ''`, SQLite would walk the index of all queued jobs. */
static Error *cancel_where(Store *store, int64_t id, int64_t parent) {
    TRY(store_do(store,
                 "UPDATE jobs SET state = 'cancelled', is_cancelled = 1, ended_at = lab_now(), reason = 'cancelled "
                 "before it started' WHERE (id = ? OR parent = ?) AND state || '' = 'queued'",
                 BINDS(INTEGER(id), INTEGER(parent))));
    return store_do(store, "UPDATE jobs SET is_cancelled = 1 WHERE (id = ? OR parent = ?) AND state || '' = 'running'",
                    BINDS(INTEGER(id), INTEGER(parent)));
}

typedef struct {
    Store *store;
    const JobEnd *end;
    bool is_accepted;
} Ending;

static Error *may_go_on(Store *store, const JobEnd *end, bool *goes_on) {
    int64_t count = 0;
    TRY(store_integer(store, "SELECT count(*) FROM attempts WHERE job_id = ? AND outcome = ?",
                      BINDS(INTEGER(end->id), TEXT(OUTCOME_NAMES[end->outcome])), &count));
    *goes_on = end->outcome == OUTCOME_RELEASED || (end->outcome == OUTCOME_FAULT && count <= end->retries) ||
               (end->outcome == OUTCOME_LOST && count < MOST_LOSSES);
    return NULL;
}

static Error *end_attempt(void *context) {
    Ending *ending = context;
    Store *store = ending->store;
    const JobEnd *end = ending->end;
    int64_t is_cancelled = -1;
    bool goes_on = false;
    /* An update, so that it locks the row. */
    TRY(store_integer(store,
                      "UPDATE jobs SET attempt = attempt WHERE id = ? AND attempt = ? AND state || '' = 'running' "
                      "RETURNING is_cancelled",
                      BINDS(INTEGER(end->id), INTEGER(end->attempt)), &is_cancelled));
    if (is_cancelled < 0) { /* the same end may have been committed, with only the reply lost */
        int64_t same = 0;
        TRY(store_integer(store, "SELECT count(*) FROM attempts WHERE job_id = ? AND attempt = ? AND outcome = ?",
                          BINDS(INTEGER(end->id), INTEGER(end->attempt), TEXT(OUTCOME_NAMES[end->outcome])), &same));
        ending->is_accepted = same > 0;
        return NULL;
    }
    ending->is_accepted = true;
    TRY(store_do(
        store,
        "UPDATE attempts SET ended_at = lab_now(), outcome = ?, reason = ?, log = ? WHERE job_id = ? AND attempt = ?",
        BINDS(TEXT(OUTCOME_NAMES[end->outcome]), TEXT(end->reason), TEXT(end->log), INTEGER(end->id),
              INTEGER(end->attempt))));
    TRY(is_cancelled ? NULL : may_go_on(store, end, &goes_on));
    /* Only the run of the attempt that counts stays finished. */
    TRY(store_do(store, "UPDATE runs SET finished = 0 WHERE job_id = ? AND purpose = 'run' AND attempt <> ?",
                 BINDS(INTEGER(end->id), INTEGER(goes_on || !end->result ? 0 : end->attempt))));
    AUTO_FREE char *need = end->next_need ? spell_need(end->next_need) : NULL,
                   *result = end->result ? json_spell(end->result) : NULL;
    if (goes_on)
        return store_do(store, "UPDATE jobs SET state = 'queued', need = coalesce(?, need), reason = ? WHERE id = ?",
                        BINDS(TEXT(need), TEXT(end->reason), INTEGER(end->id)));
    TRY(store_do(store,
                 "UPDATE jobs SET state = ?, ended_at = lab_now(), verdict = ?, reason = ?, result = ? WHERE id = ?",
                 BINDS(TEXT(is_cancelled ? "cancelled" : "done"),
                       TEXT(is_cancelled   ? NULL
                            : end->verdict ? end->verdict
                                           : "not_measured"),
                       TEXT(is_cancelled ? "cancelled while it ran" : end->reason), TEXT(result), INTEGER(end->id))));
    return cancel_where(store, 0, end->id);
}

Error *jobs_end(Store *store, const JobEnd *end, bool *is_accepted) {
    Ending ending = {store, end};
    TRY(store_atomically(store, end_attempt, &ending));
    *is_accepted = ending.is_accepted;
    return NULL;
}

static Error *cancel(void *context) {
    const Claiming *claiming = context;
    return cancel_where(claiming->store, claiming->id, claiming->id);
}

Error *jobs_cancel(Store *store, int64_t id) {
    return store_atomically(store, cancel, &(Claiming){store, .id = id});
}

Error *jobs_expire(Store *store, const char *need, double seconds, const char *reason) {
    return store_do(store,
                    "UPDATE jobs SET state = 'done', ended_at = lab_now(), verdict = 'not_measured', reason = ? WHERE "
                    "state = 'queued' AND need = ? AND submitted_at < lab_now() - ?",
                    BINDS(TEXT(reason), TEXT(need), REAL(seconds)));
}

Error *jobs_note(Store *store, int64_t id, const json_t *notes) {
    AUTO_FREE char *text = json_spell(notes);
    return store_do(store, "UPDATE jobs SET notes = ? WHERE id = ?", BINDS(TEXT(text), INTEGER(id)));
}

Error *jobs_get(Store *store, int64_t id, json_t **job) {
    json_t *attempts = NULL;
    TRY(store_row(store, "SELECT " JOB_COLUMNS " FROM jobs WHERE id = ?", BINDS(INTEGER(id)), job));
    TRY(*job ? store_rows(store,
                          "SELECT attempt, worker, device, started_at, ended_at, outcome, reason, log FROM attempts "
                          "WHERE job_id = ? ORDER BY attempt",
                          BINDS(INTEGER(id)), &attempts)
             : NULL);
    if (*job)
        json_object_set_new(*job, "attempts", attempts);
    return NULL;
}

Error *jobs_list(Store *store, const char *state, int64_t parent, int64_t before, int64_t most, json_t **jobs) {
    AUTO_FREE char *sql =
        string_format("SELECT " JOB_COLUMNS " FROM jobs WHERE %s AND %s AND id < ?3 ORDER BY id DESC LIMIT ?4",
                      state ? "state = ?1" : "?1 IS NULL", parent ? "parent = ?2" : "?2 = 0");
    return store_rows(store, sql,
                      BINDS(TEXT(state), INTEGER(parent), INTEGER(before ? before : INT64_MAX), INTEGER(most)), jobs);
}

Error *jobs_count_ahead(Store *store, int64_t id, int64_t most, int64_t *count) {
    return store_integer(store,
                         "SELECT count(*) FROM (SELECT 1 FROM jobs AS own, jobs AS other WHERE own.id = ? AND "
                         "other.state = 'queued' AND other.need = own.need AND other.turn < own.turn LIMIT ?) AS ahead",
                         BINDS(INTEGER(id), INTEGER(most)), count);
}

Error *jobs_tally(Store *store, json_t **rows) {
    return store_rows(store, "SELECT state, count(*) AS count FROM jobs GROUP BY state", NULL, rows);
}

Error *jobs_last_of_plan(Store *store, const char *plan, bool is_done, json_t **job) {
    return store_row(
        store,
        "SELECT " JOB_COLUMNS
        " FROM jobs WHERE kind = 'plan' AND title = ? AND (? = 0 OR state = 'done') ORDER BY id DESC LIMIT 1",
        BINDS(TEXT(plan), INTEGER(is_done)), job);
}

Error *schedules_get(Store *store, const char *plan, json_t **row) {
    return store_row(store, "SELECT rule, due_at FROM schedules WHERE plan = ?", BINDS(TEXT(plan)), row);
}

Error *schedules_set(Store *store, const char *plan, const char *rule, double due_at) {
    return store_do(store,
                    "INSERT INTO schedules (plan, rule, due_at) VALUES (?, ?, ?) ON CONFLICT (plan) DO UPDATE SET rule "
                    "= excluded.rule, due_at = excluded.due_at",
                    BINDS(TEXT(plan), TEXT(rule), REAL(due_at)));
}
