#include "orchestrator/api/submission.h"

#include "orchestrator/cli/command.h"
#include "orchestrator/scheduler/needs.h"
#include "orchestrator/scheduler/schedule.h"
#include "orchestrator/scheduler/waits.h"
#include "store/jobs.h"

/* A job travels to its process as one argument, of which Linux allows 128 KB. */
enum { MOST_JOBS = 1000, LARGEST_JOB = 32 << 10, LONGEST_LOAN = 7 * 86400, LOAN_SLACK = 60 };

typedef struct {
    const char *kind, *title, *priority, *key;
    double time_limit;
    json_t *need;
} Common;

static Error *check_command(const char *kind, const json_t *arguments, char **operand) {
    AUTO_STRINGS Strings words = {0};
    CLEANUP(arguments_free) Arguments parsed = {0};
    strings_add(&words, kind);
    json_each (word, arguments) {
        if (!json_is_string(word))
            return error_new(ERROR_INPUT, "\"arguments\" must be texts");
        strings_add(&words, json_string_value(word));
    }
    TRY(arguments_parse(command_of_job(kind), (int)words.count, words.items, &parsed));
    for (const char *const *name = WORDS("home", "lab", "help", "device"); *name; name++)
        if (arguments_option(&parsed, *name))
            return error_new(ERROR_INPUT,
                             "a job takes no --%s; the worker chooses its home, its lab and, by \"need\", its device",
                             *name);
    *operand = string_copy(parsed.operands.items[0]);
    return NULL;
}

static Error *queue_command(Service *service, const Common *common, json_t *spec, int64_t *id) {
    json_error_t problem;
    json_t *arguments = NULL;
    const char *folder = NULL;
    AUTO_FREE char *operand = NULL;
    if (json_unpack_ex(spec, &problem, JSON_STRICT, "{s:o, s?s}", "arguments", &arguments, "folder", &folder) != 0)
        return error_new(ERROR_INPUT, "%s", problem.text);
    if (folder && *folder != '/')
        return error_new(ERROR_INPUT, "\"folder\" must be an absolute path");
    TRY(check_command(common->kind, arguments, &operand));
    AUTO_JSON json_t *on_host = json_pack("{s:s, s:b}", "on", "host", "local", true);
    const char *priority = common->priority                       ? common->priority
                           : string_equal(common->kind, "verify") ? "urgent"
                                                                  : "normal";
    return jobs_submit(
        service->store,
        &(NewJob){common->kind, common->title ? common->title : operand, priority,
                  common->need ? common->need : on_host, spec,
                  common->time_limit > 0 ? common->time_limit : lab_time_limit(service->lab, common->kind), 0,
                  common->key},
        id);
}

static Error *queue_plan(Service *service, const Common *common, json_t *spec, int64_t *id) {
    json_error_t problem;
    const char *name = NULL, *revision = NULL, *artifact = NULL;
    if (json_unpack_ex(spec, &problem, JSON_STRICT, "{s:s, s?s, s?s}", "plan", &name, "revision", &revision, "artifact",
                       &artifact) != 0)
        return error_new(ERROR_INPUT, "%s", problem.text);
    const LabPlan *found = lab_find_plan(service->lab, name);
    if (!found)
        return error_new(ERROR_INPUT, "the lab has no plan \"%.80s\"%s", name,
                         service->lab->file ? "" : ", since no lab.yaml was named with --lab");
    /* A daily plan's commits decide what is new and what is fixed, so they must be its branch's. */
    if (!found->is_release && (revision || artifact))
        return error_new(ERROR_INPUT, "only a release plan takes a revision or an artifact");
    if (artifact && *artifact != '/')
        return error_new(ERROR_INPUT, "\"artifact\" must be an absolute path on the service's host");
    LabPlan plan = *found;
    plan.time_limit = common->time_limit > 0 ? common->time_limit : plan.time_limit;
    return schedule_submit(service->store, &plan, spec, common->priority ? common->priority : "normal", common->key,
                           id);
}

static Error *queue_loan(Service *service, const Common *common, json_t *spec, int64_t *id) {
    json_error_t problem;
    const char *by = NULL;
    double seconds = 0;
    if (json_unpack_ex(spec, &problem, JSON_STRICT, "{s:s, s:F}", "by", &by, "seconds", &seconds) != 0)
        return error_new(ERROR_INPUT, "%s", problem.text);
    if (!(seconds > 0 && seconds <= LONGEST_LOAN) || !string_equal(json_get_text(common->need, "on"), "device"))
        return error_new(ERROR_INPUT, "a loan needs a device, and lasts a week at most");
    AUTO_FREE char *title = string_format("%.100s, for %s", by, units_duration(seconds).text);
    return jobs_submit(service->store,
                       &(NewJob){"borrow", title, common->priority ? common->priority : "urgent", common->need, spec,
                                 seconds + LOAN_SLACK, 0, common->key},
                       id);
}

static Error *queue_one(Service *service, const json_t *job, int64_t *id) {
    json_error_t problem;
    Common common = {0};
    AUTO_JSON json_t *spec = json_deep_copy(job);
    if (json_dumpb(job, NULL, 0, JSON_COMPACT) > LARGEST_JOB)
        return error_new(ERROR_INPUT, "a job is larger than the limit of %d bytes", LARGEST_JOB);
    if (json_unpack_ex((json_t *)job, &problem, 0, "{s:s, s?s, s?s, s?s, s?F, s?o}", "kind", &common.kind, "title",
                       &common.title, "priority", &common.priority, "key", &common.key, "time_limit",
                       &common.time_limit, "need", &common.need) != 0)
        return error_new(ERROR_INPUT, "%s", problem.text);
    if (common.priority && !string_among(common.priority, PRIORITY_NAMES))
        return error_new(ERROR_INPUT, "a priority is low, normal, high or urgent, not \"%.40s\"", common.priority);
    if (common.time_limit < 0 || common.time_limit > 365 * 86400.0)
        return error_new(ERROR_INPUT, "\"time_limit\" is in seconds, up to a year");
    TRY(common.need ? need_check(common.need) : NULL);
    for (const char *const *key = WORDS("kind", "title", "priority", "key", "time_limit", "need"); *key; key++)
        json_object_del(spec, *key);
    AUTO_FREE char *key =
        common.key ? string_format("api:%.200s", common.key) : NULL; /* apart from the keys of plans */
    common.key = key;
    if (command_of_job(common.kind))
        return queue_command(service, &common, spec, id);
    if (string_among(common.kind, WORDS("plan", "borrow")))
        return (string_equal(common.kind, "plan") ? queue_plan : queue_loan)(service, &common, spec, id);
    return error_new(ERROR_INPUT, "a job's kind is run, verify, bisect, plan or borrow, not \"%.40s\"", common.kind);
}

typedef struct {
    Service *service;
    const json_t *wanted;
    json_t *jobs;
} Submission;

static Error *queue_all(void *context) {
    const Submission *submission = context;
    json_each (wanted, submission->wanted) {
        int64_t id = 0;
        json_t *job = NULL;
        Error *error = queue_one(submission->service, wanted, &id);
        TRY(json_array_size(submission->wanted) > 1 ? error_prefix(error, "job %zu of the list", wanted_at + 1)
                                                    : error);
        TRY(jobs_get(submission->service->store, id, &job));
        json_array_append_new(submission->jobs, job);
    }
    return NULL;
}

Error *submission_queue(Service *service, const json_t *body, json_t **jobs) {
    AUTO_JSON json_t *wanted =
        json_object_get(body, "jobs") ? json_incref(json_object_get(body, "jobs")) : json_pack("[O]", body);
    *jobs = json_array();
    if (!json_array_size(wanted) || json_array_size(wanted) > MOST_JOBS)
        return error_new(ERROR_INPUT, "\"jobs\" must list from 1 to %d jobs", MOST_JOBS);
    TRY(store_atomically(service->store, queue_all, &(Submission){service, wanted, *jobs}));
    if (service->worker)
        worker_wake(service->worker);
    return waits_describe(NULL, *jobs);
}
