#include "orchestrator/cli/following.h"

#include "reports/documents.h"
#include "reports/inquiry.h"
#include "reports/lab_terminal.h"
#include "reports/progress.h"

static const double POLL_SECONDS = 0.25, UNSERVED_SECONDS = 60;

static bool has_arrived(const json_t *job, Following until) {
    const char *state = json_view_text(job, "state");
    return !string_equal(state, "queued") && (until == UNTIL_STARTED || !string_equal(state, "running"));
}

/* The job's own time limit and the queue's patience end this wait, as long as a service runs. */
static Error *follow(Client *client, json_t *job, Following until) {
    AUTO_FREE char *target = string_format("/api/jobs/%lld", (long long)json_get_integer(job, "id")), *told = NULL;
    for (Deadline unserved = deadline_in(UNSERVED_SECONDS);;) {
        AUTO_JSON json_t *reply = NULL;
        TRY(client_ask(client, "GET", target, NULL, &reply));
        json_object_clear(job);
        json_object_update(job, json_object_get(reply, "job"));
        if (has_arrived(job, until))
            return NULL;
        char *status = lab_job_status(job);
        if (!string_equal(status, told))
            progress_line("job %lld: %s", (long long)json_get_integer(job, "id"), status);
        string_replace(&told, status);
        unserved = client->is_served ? deadline_in(UNSERVED_SECONDS) : unserved;
        if (deadline_passed(unserved))
            return error_new(ERROR_FAILED, "no service runs in this home; the job stays queued for `leaklab serve`");
        TRY(wait_seconds(POLL_SECONDS));
    }
}

static Error *add_document(Client *client, json_t *job) {
    const json_t *result = json_object_get(job, "result");
    int64_t run = json_get_integer(result, "run"), inquiry = json_get_integer(result, "inquiry");
    AUTO_FREE char *target =
        string_format("/api/%s/%lld", run ? "runs" : "inquiries", (long long)(run ? run : inquiry));
    json_t *document = NULL;
    TRY(run || inquiry ? client_ask(client, "GET", target, NULL, &document) : NULL);
    if (document)
        json_object_set_new(job, "document", document);
    return NULL;
}

/* A job that was stopped has no say beyond "not measured", unless it had found a leak by then. */
static ExitCode exit_code_of_job(const json_t *job) {
    const json_t *code = json_object_get(json_object_get(job, "result"), "exit_code");
    return string_equal(json_get_text(job, "state"), "done") && json_is_integer(code)
               ? (ExitCode)json_integer_value(code)
               : EXIT_NOT_MEASURED;
}

static int weight_of(ExitCode code) {
    static const int weights[] = {[EXIT_OK] = 0, [EXIT_NOT_MEASURED] = 1, [EXIT_BAD_INPUT] = 2, [EXIT_LEAK] = 3};
    return code <= EXIT_NOT_MEASURED ? weights[code] : 1;
}

Error *following_submit(Client *client, json_t *wanted, Following until, ExitCode *exit_code) {
    AUTO_JSON json_t *document = NULL;
    TRY(client_ask(client, "POST", "/api/jobs", json_pack("{s:O}", "jobs", wanted), &document));
    if (!client->is_served)
        progress_line("No service runs in this home; `leaklab serve` will start what is queued.");
    json_t *jobs = json_object_get(document, "jobs"), *job, *worst = json_array_get(jobs, 0);
    size_t index;
    json_array_foreach (jobs, index, job) {
        TRY(until == UNTIL_QUEUED ? NULL : follow(client, job, until));
        TRY(add_document(client, job));
        worst = weight_of(exit_code_of_job(job)) > weight_of(exit_code_of_job(worst)) ? job : worst;
    }
    *exit_code = until == UNTIL_QUEUED || string_equal(json_get_text(worst, "state"), "running")
                     ? EXIT_OK
                     : exit_code_of_job(worst);
    json_object_set(document, "id", json_object_get(json_array_get(jobs, 0), "id"));
    json_object_set(document, "verdict", json_object_get(worst, "verdict"));
    Terminal out = terminal_for_stdout();
    json_each (shown, jobs)
        lab_terminal_outcome(&out, shown);
    return print_either(client->arguments, json_incref(document), &out.text);
}
