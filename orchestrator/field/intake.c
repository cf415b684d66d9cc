#include "orchestrator/field/intake.h"

#include "base/waiting.h"
#include "store/field.h"

/* An app's token is public, so new names in a day are bounded. */
enum { MOST_APPS = 100, MOST_VERSIONS = 200, MOST_MODELS = 5000, MOST_PAGES = 500, MOST_PAGE_HOURS = 120, SEEN = 1 };

int64_t intake_troubles(const Intake *intake, const Observation *observation) {
    const FieldRules *limits = &intake->lab->field;
    return (observation->heap_ratio > limits->heap_ratio) << TROUBLE_HEAP |
           (observation->threads > limits->threads) << TROUBLE_THREADS |
           observation->is_low_memory << TROUBLE_LOW_MEMORY | observation->is_alarm << TROUBLE_ALARM;
}

static Error *admit_name(const Intake *intake, const char *kind, const char *app, int64_t most, const char *name,
                         bool *is_admitted) {
    int64_t today = (int64_t)intake->now / DAY_SECONDS, known = 0;
    AUTO_FREE char *quota = string_format("%s %s", kind, app);
    const char *const *parts = WORDS("name", quota, name);
    TRY(field_marked(intake->store, today, parts, &known));
    *is_admitted = known;
    TRY(known ? NULL : field_quota(intake->store, intake->now, quota, most, is_admitted));
    return known || !*is_admitted ? NULL : field_mark(intake->store, today, parts, SEEN, &known);
}

static Error *bound_name(const Intake *intake, const char *kind, const char *app, int64_t most, char **name) {
    bool is_admitted;
    TRY(admit_name(intake, kind, app, most, *name, &is_admitted));
    if (!is_admitted)
        string_replace(name, string_copy(FIELD_OTHER));
    return NULL;
}

static Error *bound_names(const Intake *intake) {
    FieldReport *report = intake->report;
    TRY(bound_name(intake, "apps", "",
                   lab_find_app(intake->lab, report->app) || report->is_from_lab ? INT64_MAX : MOST_APPS,
                   &report->app));
    TRY(bound_name(intake, "versions", report->app, MOST_VERSIONS, &report->version));
    TRY(bound_name(intake, "models", report->app, MOST_MODELS, &report->model));
    vector_each (page, &report->pages) {
        bool is_admitted;
        TRY(admit_name(intake, "pages", report->app, MOST_PAGES, *page, &is_admitted));
        vector_each (observation, &report->observations)
            observation->page = is_admitted || observation->page != *page ? observation->page : FIELD_OTHER;
    }
    return NULL;
}

static int by_day_and_page(const void *first, const void *second) {
    const Observation *a = first, *b = second;
    int order = COMPARE((int64_t)a->at / DAY_SECONDS, (int64_t)b->at / DAY_SECONDS);
    order = order ? order : strcmp(a->page, b->page);
    return order ? order : COMPARE(a->at, b->at);
}

/* What is older could have been counted under a mark that is forgotten by now. */
static void drop_old(Intake *intake) {
    FieldReport *report = intake->report;
    size_t kept = 0;
    vector_each (observation, &report->observations)
        if (observation->at > intake->now - FIELD_OLDEST_DAYS * DAY_SECONDS)
            report->observations.items[kept++] = *observation;
    intake->too_old = (int64_t)(report->observations.count - kept);
    report->observations.count = kept;
}

/* Each pair of a page and an hour costs several statements, during which the service answers nobody else. */
static void sort_and_bound(FieldReport *report) {
    size_t pairs = 0;
    Observation last = {.page = ""};
    vector_sort(&report->observations, by_day_and_page);
    vector_each (seen, &report->observations) {
        pairs +=
            !string_equal(seen->page, last.page) || (int64_t)seen->at / HOUR_SECONDS != (int64_t)last.at / HOUR_SECONDS;
        last = *seen;
        seen->page = pairs > MOST_PAGE_HOURS ? FIELD_OTHER : seen->page;
    }
    vector_sort(&report->observations, by_day_and_page);
}

static Error *take(void *context) {
    Intake *intake = context;
    FieldReport *report = intake->report;
    TRY(field_mark_once(intake->store, report->id, intake->now, &intake->is_new));
    if (!intake->is_new)
        return NULL;
    TRY(bound_names(intake));
    drop_old(intake);
    sort_and_bound(report);
    TRY(figures_add(intake));
    TRY(report->is_from_lab ? NULL : spikes_watch(intake));
    TRY(leaks_add(intake));
    return intake->also ? intake->also(intake) : NULL;
}

Error *intake_take(Intake *intake) {
    return store_atomically(intake->store, take, intake);
}

Error *intake_scan(Store *store, const Lab *lab, const Scan *scan, int64_t run_id, const char *app) {
    CLEANUP(report_free) FieldReport report = {0};
    Intake intake = {store, lab, &report, clock_epoch()};
    TRY(report_of_scan(store, scan, run_id, app, intake.now, &report));
    return report.observations.count ? intake_take(&intake) : NULL;
}
