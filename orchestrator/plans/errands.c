/* The jobs that a plan submits, and their results. */
#include "base/waiting.h"
#include "orchestrator/plans/planner.h"
#include "reports/progress.h"
#include "store/jobs.h"

#include <math.h>

static const double POLL_SECONDS = 0.25;
/* Inquiries get this share of the plan's time, so that a slow one cannot cost the day's result. */
static const double INQUIRY_SHARE = 0.9;

Error *planner_save(Planner *planner, const char *stage) {
    json_put_text(planner->notes, "stage", stage);
    progress_line("%s", stage);
    return jobs_note(planner->store, json_get_integer(planner->job, "id"), planner->notes);
}

Error *planner_submit(Planner *planner, const json_t *cell, const char *kind, const char *step,
                      const char *const *words, int64_t *id) {
    const char *file = json_view_text(cell, "file"), *device = json_view_text(cell, "device");
    AUTO_STRINGS Strings arguments = {0};
    for (const char *const *word = WORDS("--repo", planner_repo(planner), "--from", planner_commit(planner)); *word;
         word++)
        strings_add(&arguments, *word);
    for (; *words; words++)
        strings_add(&arguments, *words);
    strings_addf(&arguments, "%s%s", *file == '-' ? "./" : "", file);
    AUTO_JSON json_t *spec = json_pack("{s:o}", "arguments", json_texts(&arguments));
    for (const char *const *key = WORDS("artifact", "sha256"); *key; key++)
        json_put_text(spec, *key, json_get_text(planner->notes, *key));
    json_put_text(spec, "artifact_as", json_get_text(cell, "artifact_as"));
    AUTO_FREE char *key = string_format("%s %s %s %s", planner->round, step, file, device);
    AUTO_FREE char *title = string_format("%s%s%s%s", json_view_text(cell, "scenario"), *device ? " on " : "", device,
                                          string_equal(step, "longer") ? ", longer" : "");
    const char *priority = string_equal(kind, "verify") ? "high" : json_view_text(planner->job, "priority");
    return jobs_submit(planner->store,
                       &(NewJob){kind, title, priority, json_object_get(cell, "need"), spec,
                                 lab_time_limit(planner->lab, kind), json_get_integer(planner->job, "id"), key},
                       id);
}

static bool has_ended(const json_t *job) {
    return !string_among(json_view_text(job, "state"), WORDS("queued", "running"));
}

/* Until the job ends, or this share of the plan's time is over. At its limit the plan is stopped. */
static Error *await_job(Planner *planner, int64_t id, double share, json_t **job) {
    double end = json_get_number(planner->job, "started_at") + share * json_get_number(planner->job, "time_limit");
    for (double now = 0;;) {
        TRY(jobs_get(planner->store, id, job));
        TRY(store_now(planner->store, &now));
        if (has_ended(*job) || now > end)
            return NULL;
        json_decref(*job);
        *job = NULL;
        TRY(wait_seconds(POLL_SECONDS));
    }
}

Error *planner_await_inquiry(Planner *planner, int64_t id, json_t **document) {
    AUTO_JSON json_t *job = NULL, *row = NULL;
    TRY(await_job(planner, id, INQUIRY_SHARE, &job));
    TRY(store_load_inquiry(planner->store, json_get_integer(json_object_get(job, "result"), "inquiry"), &row));
    *document = json_incref(json_object_get(row, "document"));
    if (!*document)
        strings_addf(&planner->remarks, "the %s of %s (job %lld) has no result: %s", json_view_text(job, "kind"),
                     json_view_text(job, "title"), (long long)id,
                     has_ended(job) ? json_view_text(job, "reason")
                                    : "the plan's time is up, and its next run goes on with it");
    return NULL;
}

Error *planner_collect(Planner *planner, json_t *cell, int64_t id) {
    AUTO_JSON json_t *job = NULL;
    TRY(await_job(planner, id, INFINITY, &job));
    int64_t run_id =
        string_equal(json_get_text(job, "state"), "done") ? json_get_integer(json_object_get(job, "result"), "run") : 0;
    json_object_set_new(cell, "job", json_integer(id));
    json_object_set_new(cell, "run", run_id ? json_integer(run_id) : json_null());
    json_put_text(cell, "verdict",
                  VERDICT_NAMES[run_id ? verdict_named(json_get_text(job, "verdict")) : VERDICT_NOT_MEASURED]);
    json_put_text(cell, "reason", json_view_text(job, "reason"));
    return NULL;
}

Error *planner_sight(const Planner *planner, const json_t *cell, Run *run, Sighting *sighting) {
    int64_t run_id = json_get_integer(cell, "run");
    TRY(run_id ? store_load_run(planner->store, run_id, run) : NULL);
    *sighting = (Sighting){
        planner->store,   {planner->plan->name, json_view_text(cell, "file"), json_view_text(cell, "device")},
        planner->round,   run_id,
        run->scans.items, repository_history(&planner->repository)};
    return NULL;
}
