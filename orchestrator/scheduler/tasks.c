/* One attempt at a job, from its claim to its stored end. */
#include "base/files.h"
#include "base/secrets.h"
#include "orchestrator/scheduler/crew.h"
#include "reports/progress.h"
#include "store/workers.h"

#include <unistd.h>

enum { KEPT_LOG_BYTES = 8 << 10 };

static long long id_of(const Post *post) {
    return json_get_integer(post->job, "id");
}

static char *log_of(const Post *post) {
    return string_format("%s/jobs/%lld-%lld.log", store_home(post->worker->store), id_of(post),
                         (long long)json_get_integer(post->job, "attempt"));
}

static void conclude(Post *post, JobOutcome outcome, const char *reason) {
    post->answer = post->answer ? post->answer : json_object();
    post->outcome = outcome;
    json_put_text(post->answer, "reason", reason);
}

/* A job that ran to its end has a result, even if it was told to stop meanwhile. */
static void judge(Post *post, json_t *answer, const char *ending) {
    bool is_whole = json_is_object(answer) && !json_get_flag(answer, "interrupted");
    AUTO_FREE char *late = string_format("stopped at its time limit of %s",
                                         units_duration(json_get_number(post->job, "time_limit")).text),
                   *crashed = string_format("its process %s", ending);
    post->answer = json_is_object(answer) ? json_incref(answer) : NULL;
    if (is_whole)
        conclude(post, json_get_flag(answer, "lab_fault") ? OUTCOME_FAULT : OUTCOME_RESULT, NULL);
    else if (child_is_overdue(post->child))
        conclude(post, OUTCOME_RESULT, late);
    else if (post->is_handed_back)
        conclude(post, OUTCOME_RELEASED, "its worker handed it back");
    else
        conclude(post, OUTCOME_FAULT, post->answer ? "its process was interrupted" : crashed);
}

static void on_ended(void *context, json_t *answer, const char *ending) {
    Post *post = context;
    Worker *worker = post->worker;
    judge(post, answer, ending);
    post->child = NULL;
    if (post->outcome == OUTCOME_FAULT && post->kind == POST_DEVICE) {
        post->is_fit = false; /* until a survey says otherwise */
        worker->chores[CHORE_SURVEY].due_at = 0;
    }
    if (post->kind == POST_PLAN)
        worker_deliver_soon(worker);
    if (!worker->trouble && worker_went_well(worker, task_record(post)))
        worker_went_well(worker, posts_fill(worker, post));
}

/* A plan and a loan go on where they were, so their time counts from the first attempt. */
static double time_left(const Post *post) {
    bool resumes = string_among(json_view_text(post->job, "kind"), WORDS("plan", "borrow"));
    return json_get_number(post->job, "time_limit") -
           (resumes ? json_get_number(post->job, "now") - json_get_number(post->job, "started_at") : 0);
}

void task_start(Post *post, json_t *job) {
    Worker *worker = post->worker;
    post->job = job;
    post->was_used = true;
    json_object_del(job, "notes");
    AUTO_FREE char *log = log_of(post);
    AUTO_STRINGS Strings words = {0};
    strings_add(&words, "work");
    vector_push(&words, json_spell(job));
    vector_each (word, &worker->options->words)
        strings_add(&words, *word);
    AUTO_ERROR Error *error = child_start(worker->loop, &words, log, time_left(post), on_ended, post, &post->child);
    if (error)
        conclude(post, OUTCOME_FAULT, error->message);
    progress_log("job %lld starts%s%s: %s %s", id_of(post), post->device.name ? " on " : "",
                 post->device.name ? post->device.name : "", json_view_text(job, "kind"), json_view_text(job, "title"));
}

/* The need without this device; NULL when no other one would do. */
static Error *shun_device(const Post *post, json_t **next_need) {
    AUTO_JSON json_t *devices = NULL, *json = json_deep_copy(json_object_get(post->job, "need"));
    if (!json_object_get(json, "not"))
        json_object_set_new(json, "not", json_array());
    json_array_append_new(json_object_get(json, "not"), json_text(post->seat));
    CLEANUP(need_free) Need need = need_read(json, NULL);
    TRY(devices_list(post->worker->store, &devices));
    json_each (device, devices)
        if (!*next_need && need_fits_listed(&need, device) &&
            string_among(json_view_text(device, "state"), WORDS("free", "busy")))
            *next_need = json_incref(json);
    return NULL;
}

Error *task_record(Post *post) {
    Worker *worker = post->worker;
    AUTO_FREE char *path = log_of(post), *log = file_tail(path, KEPT_LOG_BYTES);
    AUTO_JSON json_t *next_need = NULL;
    const json_t *result = json_object_get(post->answer, "result");
    bool is_accepted = false;
    secrets_redact(&log);
    if (post->outcome == OUTCOME_FAULT && post->kind == POST_DEVICE)
        TRY(shun_device(post, &next_need));
    JobEnd end = {id_of(post),
                  json_get_integer(post->job, "attempt"),
                  post->outcome,
                  json_get_text(post->answer, "verdict"),
                  json_get_text(post->answer, "reason"),
                  log,
                  result,
                  next_need,
                  worker->lab->queue.retries};
    TRY(jobs_end(worker->store, &end, &is_accepted));
    if (!is_accepted)
        progress_log("job %lld: its result is refused, since the job was taken from this worker", id_of(post));
    else
        progress_log("job %lld %s: %s", id_of(post), post->outcome == OUTCOME_RESULT ? "ends" : "stops",
                     end.reason ? end.reason : "");
    if (!*log)
        unlink(path);
    json_decref(post->job);
    json_decref(post->answer);
    post->job = post->answer = NULL;
    post->is_handed_back = false;
    return NULL;
}

void task_hand_back(Post *post) {
    post->is_handed_back |= post->child != NULL;
    child_stop(post->child);
}
