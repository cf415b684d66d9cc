/* A spike is an hour in which far more of a page's users are in trouble than in the week before. */
#include "orchestrator/field/intake.h"
#include "orchestrator/scheduler/schedule.h"
#include "store/field.h"

#include <math.h>

enum { SEEN = 1, TROUBLED = 2, MOST_SPIKES = 10, LATEST_HOURS = 2 };
/* Without a past, a page is taken to have had 2 troubled users in 100. */
static const double ASSUMED_USERS = 100, ASSUMED_TROUBLED = 2;
/* The share must triple, or close half of its gap to all users; and chance must not explain it. */
static const double FACTOR = 3, DEVIATIONS = 6;

static const LabPlan *plan_for(const Lab *lab, const char *name) {
    const FieldApp *app = lab_find_app(lab, name);
    const LabPlan *only = NULL;
    size_t count = 0;
    if (app && app->plan)
        return lab_find_plan(lab, app->plan);
    vector_each (plan, &lab->plans) {
        only = plan->is_release ? only : plan;
        count += !plan->is_release;
    }
    return count == 1 ? only : NULL;
}

static bool stands_out(const PageHour *hour, double usual) {
    double users = (double)hour->users, troubled = (double)hour->troubled;
    return troubled >= users * fmin(FACTOR * usual, (1 + usual) / 2) &&
           troubled > users * usual + DEVIATIONS * sqrt(users * usual * (1 - usual));
}

static Error *judge(Intake *intake, const PageHour *hour) {
    PageHour week = {0};
    bool is_known = false, is_granted = false;
    int64_t job_id = 0;
    TRY(hours_before(intake->store, hour, &week));
    double usual = ((double)week.troubled + ASSUMED_TROUBLED) / ((double)week.users + ASSUMED_USERS);
    if (!stands_out(hour, usual))
        return NULL;
    TRY(spikes_has_recent(intake->store, hour, &is_known));
    TRY(is_known ? NULL : field_quota(intake->store, intake->now, "spikes", MOST_SPIKES, &is_granted));
    if (!is_granted)
        return NULL;
    const LabPlan *plan = plan_for(intake->lab, hour->app);
    TRY(plan ? schedule_submit_page(intake->store, plan, hour->page, &job_id) : NULL);
    intake->has_spiked = true;
    return spikes_add(intake->store, hour, usual, job_id);
}

static int64_t hour_of(const Observation *observation) {
    return (int64_t)observation->at / HOUR_SECONDS;
}

static Error *count_user(Intake *intake, const Observation *seen, bool is_troubled) {
    const FieldReport *report = intake->report;
    AUTO_FREE char *number = string_format("%lld", (long long)hour_of(seen));
    int64_t fresh;
    TRY(field_mark(intake->store, (int64_t)seen->at / DAY_SECONDS,
                   WORDS("hour", number, report->user, report->app, seen->page), is_troubled ? SEEN | TROUBLED : SEEN,
                   &fresh));
    PageHour hour = {report->app, seen->page, hour_of(seen), fresh & SEEN, fresh & TROUBLED ? 1 : 0};
    TRY(fresh ? hours_add(intake->store, &hour) : NULL);
    bool is_news = (fresh & TROUBLED) && hour.hour > (int64_t)intake->now / HOUR_SECONDS - LATEST_HOURS;
    return is_news && hour.troubled >= intake->lab->field.spike_users ? judge(intake, &hour) : NULL;
}

Error *spikes_watch(Intake *intake) {
    const FieldReport *report = intake->report;
    bool is_troubled = false;
    vector_each (seen, &report->observations) {
        is_troubled |= intake_troubles(intake, seen) != 0;
        if (seen != vector_last(&report->observations) && hour_of(seen + 1) == hour_of(seen) &&
            string_equal(seen[1].page, seen->page))
            continue;
        TRY(count_user(intake, seen, is_troubled));
        is_troubled = false;
    }
    return NULL;
}
