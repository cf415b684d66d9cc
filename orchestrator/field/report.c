#include "orchestrator/field/report.h"

#include "base/escape.h"
#include "base/waiting.h"
#include "store/field.h"

#include <math.h>

enum {
    LONGEST_NAME = 120,
    MOST_SAMPLES = 2000,
    MOST_EVENTS = 500,
    MOST_FINDINGS = 100,
    MOST_PAGES = 100,
    FINGERPRINT_LENGTH = 16
};
/* Android's levels that mean a device short of memory, rather than an app that has left the screen. */
enum { TRIM_LOW = 10, TRIM_CRITICAL = 15, TRIM_COMPLETE = 80 };
static const double LARGEST_FIGURE = 1e13, MOST_IMAGES = 1e6;

static char *name_of(const char *text) {
    AUTO_FREE char *cut = string_format("%.*s", LONGEST_NAME, text ? text : "");
    Text valid = {0};
    escape_utf8(&valid, cut);
    return text_take(&valid);
}

static Error *identify(Store *store, const char *id, const char *source, const char *run, FieldReport *report) {
    TRY(field_hash(store, WORDS("report", report->app, source, id), &report->id));
    TRY(field_hash(store, WORDS("run", report->app, source, run), &report->run));
    return field_hash(store, WORDS("user", source), &report->user);
}

Error *report_read_sender(Store *store, const json_t *body, FieldReport *report) {
    for (const char *const *key = WORDS("id", "source", "run", "app", "version", "model"); *key; key++)
        if (json_object_get(body, *key) && !json_get_text(body, *key) && !json_is_null(json_object_get(body, *key)))
            return error_new(ERROR_INPUT, "\"%s\" must be a text", *key);
    if (!*json_view_text(body, "id") || !*json_view_text(body, "source"))
        return error_new(ERROR_INPUT, "a report needs an \"id\", under which it counts once, and a \"source\"");
    report->app = name_of(json_get_text(body, "app"));
    report->version = name_of(json_get_text(body, "version"));
    report->model = name_of(json_get_text(body, "model"));
    return identify(store, json_view_text(body, "id"), json_view_text(body, "source"), json_view_text(body, "run"),
                    report);
}

Observation *report_observe(FieldReport *report, double at, const char *page) {
    AUTO_FREE char *name = name_of(page);
    bool fits = report->pages.count < MOST_PAGES || strings_contain(&report->pages, name);
    vector_push(&report->observations, (Observation){at, strings_add_once(&report->pages, fits ? name : FIELD_OTHER),
                                                     .pss = NAN, .heap = NAN, .heap_ratio = NAN, .threads = NAN});
    return vector_last(&report->observations);
}

/* Not-a-number when it is absent or null. */
static Error *read_figure(const json_t *object, const char *key, double most, double *value) {
    const json_t *given = json_object_get(object, key);
    *value = json_get_number(object, key);
    return !given || json_is_null(given) || (*value >= 0 && *value <= most)
               ? NULL
               : error_new(ERROR_INPUT, "\"%s\" must be a number from 0 to %.0f", key, most);
}

/* A clock that is ahead must not reach into days that have not come. */
static Error *observe(FieldReport *report, const json_t *object, double now, Observation **observation) {
    double at;
    Error *error = read_figure(object, "at", LARGEST_FIGURE, &at);
    *observation = report_observe(report, fmin(at, now), json_get_text(object, "page"));
    return error || json_is_object(object) ? error : error_new(ERROR_INPUT, "it must be an object");
}

static Error *read_sample(const json_t *object, double now, FieldReport *report) {
    const json_t *processes = json_object_get(object, "processes");
    Observation *sample;
    double limit, whole = NAN, share;
    TRY(observe(report, object, now, &sample));
    sample->is_sample = true;
    sample->is_startup = json_get_flag(object, "startup");
    TRY(read_figure(object, "pss", LARGEST_FIGURE, &sample->pss));
    TRY(read_figure(object, "heap", LARGEST_FIGURE, &sample->heap));
    TRY(read_figure(object, "heap_limit", LARGEST_FIGURE, &limit));
    TRY(read_figure(object, "threads", LARGEST_FIGURE, &sample->threads));
    sample->heap_ratio = limit > 0 ? sample->heap / limit : NAN;
    for (void *at = json_object_iter((json_t *)processes); at; at = json_object_iter_next((json_t *)processes, at)) {
        TRY(read_figure(processes, json_object_iter_key(at), LARGEST_FIGURE, &share));
        whole = fmax(0, whole) + share;
    }
    sample->pss = isnan(sample->pss) ? whole : sample->pss;
    return NULL;
}

/* A URL's user, query and fragment. NULL stays NULL. */
static char *without_credentials(const char *url) {
    char *bare = string_until(url, "?#"), *host = (char *)string_after(bare, "://"),
         *user_end = host ? memrchr(host, '@', strcspn(host, "/")) : NULL;
    if (user_end)
        memmove(host, user_end + 1, strlen(user_end + 1) + 1);
    return bare;
}

/* An event of an unknown kind may come from a later sender, and only shows that the user was there. */
static Error *read_event(const json_t *object, double now, FieldReport *report) {
    const char *kind = json_view_text(object, "kind"), *metric = json_view_text(object, "metric");
    int64_t level = json_get_integer(object, "level");
    Observation *event;
    double value;
    TRY(observe(report, object, now, &event));
    TRY(read_figure(object, "value", LARGEST_FIGURE, &value));
    event->is_alarm = string_equal(kind, "threshold");
    event->heap_ratio = event->is_alarm && string_equal(metric, "heap_ratio") ? value : NAN;
    event->threads = event->is_alarm && string_equal(metric, "threads") ? value : NAN;
    event->is_low_memory =
        string_equal(kind, "low_memory") ||
        (string_equal(kind, "trim_memory") && (level == TRIM_LOW || level == TRIM_CRITICAL || level == TRIM_COMPLETE));
    if (!string_equal(kind, RULE_LARGE_IMAGE))
        return NULL;
    CLEANUP(image_free) ShownImage image = image_from_json(object);
    string_replace(&image.name, without_credentials(image.name));
    if (image.width > 0 && image.height > 0 && report->findings.count < MOST_FINDINGS)
        vector_push(&report->findings, image_finding(&image));
    return NULL;
}

static Error *read_images(const json_t *object, double now, FieldReport *report) {
    Observation *counts;
    double shown, large;
    TRY(observe(report, object, now, &counts));
    TRY(read_figure(object, "shown", MOST_IMAGES, &shown));
    TRY(read_figure(object, "large", fmax(0, shown), &large));
    counts->images = (int64_t)fmax(0, shown);
    counts->large_images = (int64_t)fmax(0, large);
    return NULL;
}

static Error *read_finding(const json_t *object, double now, FieldReport *report) {
    const char *fingerprint = json_view_text(object, "fingerprint");
    (void)now;
    if (strlen(fingerprint) != FINGERPRINT_LENGTH || strspn(fingerprint, "0123456789abcdef") != FINGERPRINT_LENGTH ||
        !json_get_text(object, "class"))
        return error_new(ERROR_INPUT,
                         "it needs a \"fingerprint\" and a \"class\", as `leaklab analyze --json` prints them");
    vector_push(&report->findings, finding_from_json(object));
    return NULL;
}

Error *report_read(Store *store, const json_t *body, double now, FieldReport *report) {
    static const struct {
        const char *key;
        size_t most;
        Error *(*read)(const json_t *object, double now, FieldReport *report);
    } lists[] = {{"findings", MOST_FINDINGS, read_finding},
                 {"samples", MOST_SAMPLES, read_sample},
                 {"events", MOST_EVENTS, read_event},
                 {"images", MOST_EVENTS, read_images}};
    TRY(report_read_sender(store, body, report));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *list = json_object_get(body, lists[i].key);
        if (list && (!json_is_array(list) || json_array_size(list) > lists[i].most))
            return error_new(ERROR_INPUT, "\"%s\" must be a list of at most %zu", lists[i].key, lists[i].most);
        json_each (item, list)
            TRY(error_prefix(lists[i].read(item, now, report), "number %zu of \"%s\"", item_at + 1, lists[i].key));
    }
    return report->observations.count && !*report->app ? error_new(ERROR_INPUT, "samples and events need an \"app\"")
                                                       : NULL;
}

Error *report_of_scan(Store *store, const Scan *scan, int64_t run_id, const char *app, double now,
                      FieldReport *report) {
    const char *device = scan->device ? scan->device : "host";
    AUTO_FREE char *id = string_format("%lld %s %s", (long long)run_id, scan->name, device),
                   *source = string_format("lab %s", device);
    int64_t starts = scan->starts;
    report->is_from_lab = true;
    report->app = name_of(scan->app ? scan->app : app);
    report->version = string_format("%.10s%s", scan->commit ? scan->commit : "", scan->is_modified ? "+" : "");
    report->model = name_of(scan->device_model ? scan->device_model : device);
    vector_each (sample, &scan->samples) {
        if (sample->process)
            continue;
        Observation *seen = report_observe(report, now, sample->page);
        *seen = (Observation){now,
                              seen->page,
                              .is_sample = true,
                              .is_startup = starts-- > 0,
                              .pss = sample->values[METRIC_PSS],
                              .heap = sample->values[METRIC_HEAP],
                              .heap_ratio = sample->values[METRIC_HEAP_RATIO],
                              .threads = sample->values[METRIC_THREADS]};
    }
    if (scan->ran_out)
        report_observe(report, now, scan->samples.count ? vector_last(&scan->samples)->page : NULL)->is_low_memory =
            true;
    vector_each (counts, &scan->images) {
        Observation *seen = report_observe(report, now, counts->page);
        seen->images = counts->shown;
        seen->large_images = counts->large;
    }
    return identify(store, id, source, id, report);
}

json_t *report_sender_to_json(const FieldReport *report) {
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:s}", "id", report->id, "user", report->user, "run", report->run,
                     "app", report->app, "version", report->version, "model", report->model);
}

FieldReport report_from_sender(const json_t *sender) {
    return (FieldReport){json_require_text(sender, "id"),      json_require_text(sender, "user"),
                         json_require_text(sender, "run"),     json_require_text(sender, "app"),
                         json_require_text(sender, "version"), json_require_text(sender, "model")};
}

void report_free(FieldReport *report) {
    char *texts[] = {report->id, report->user, report->run, report->app, report->version, report->model};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    strings_free(&report->pages);
    vector_free(&report->observations);
    findings_free(&report->findings);
}
