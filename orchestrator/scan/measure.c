/* Repeating the loop, or staying in the background, with dumps at the planned points. */
#include "orchestrator/scan/scanner.h"
#include "reports/progress.h"

#include <math.h>

/* Runtimes tell a program about collected objects a moment after the collection. */
static const double FINALIZER_SECONDS = 0.1;
/* The last look comes later where iterations are cheap, so that a pool of views can reach its bound. */
static const double SCREENING_POINTS[] = {4, 9, 20}, LATEST_SCREENING = 200, SPARE_SECONDS = 6, SCREENING_IDLE = 0.3;

static Error *iterate(Scanner *scanner) {
    Deadline began = deadline_in(0);
    double looked = scanner->images.seconds;
    TRY(scanner_run_loop(scanner));
    TRY(images_stop_following(scanner));
    plan_iterated(&scanner->plan, deadline_in(0).at - began.at - (scanner->images.seconds - looked));
    progress_status(
        "  iteration %s of about %s", units_count((double)scanner->plan.done).text,
        units_count(MAX((double)scanner->plan.done, plan_horizon(&scanner->plan, scanner_elapsed(scanner)))).text);
    TRY(monitor_connect(scanner));
    return monitor_after_iteration(scanner);
}

/* The iteration after the pause lets the program drop what the timers and the collection released. */
static Error *pause_then_iterate(Scanner *scanner, double idle) {
    TRY(monitor_connect(scanner));
    TRY(scanner->driver->type->catch_up(scanner->driver));
    progress_status("  idling, so that timers run out");
    TRY(wait_seconds(idle));
    TRY(scanner_settle(scanner));
    TRY(wait_seconds(MIN(idle, FINALIZER_SECONDS)));
    return iterate(scanner);
}

static bool any_lifecycle_is_open(const Scanner *scanner) {
    vector_each (subject, &scanner->subjects)
        if (lifecycle_is_open(&subject->looks))
            return true;
    return false;
}

/* One destroyed screen or watched object is a finding, so every deciding dump waits. */
static bool needs_ageing(const Scanner *scanner) {
    const Target *target = &scanner->scenario->target;
    bool decides = scanner->subjects.count && scanner->subjects.items[0].looks.count >= 2;
    return decides && (any_lifecycle_is_open(scanner) ||
                       ((target->platform == PLATFORM_ANDROID || target->watches.count) && scanner->plan.dumps >= 2));
}

static Error *check_up(Scanner *scanner, CheckupKind kind, const char *detail) {
    bool ages = needs_ageing(scanner);
    Sight *sight = &scanner->sight;
    if (scanner->driver->screen)
        TRY(sight_settle(sight, NULL, scanner->driver->screen->patience));
    progress_status("  idling, so that closed screens can go");
    if (ages)
        TRY(wait_seconds(LIFECYCLE_AGE_SECONDS));
    sight->is_fresh = false;
    return scanner_check_up(scanner, kind, ages, "scheduled", detail);
}

static bool has_confirmed_leak(const Findings *findings) {
    vector_each (finding, findings)
        if (finding->severity == SEVERITY_LEAK && finding->confidence == CONFIDENCE_CONFIRMED && !finding->ignored)
            return true;
    return false;
}

/* A screen or a DOM tree that leaks in every iteration shows within 20. The first look is all that other scans pay. */
static Error *screen_for_lifecycle_leaks(Scanner *scanner) {
    Plan *plan = &scanner->plan;
    bool is_phone = target_is_phone(&scanner->scenario->target);
    const size_t last = COUNT_OF(SCREENING_POINTS) - 1;
    for (size_t look = 0; look <= last; look++) {
        double point = SCREENING_POINTS[look];
        if (look == last && !is_phone)
            point = MAX(point, MIN(LATEST_SCREENING, floor(SPARE_SECONDS / plan->pace)));
        while ((double)plan->done + 1 < point) {
            TRY(iterate(scanner));
            if (is_phone && plan->done > 1 &&
                plan_horizon(plan, scanner_elapsed(scanner)) < 2 * SCREENING_POINTS[last] && !look)
                return NULL; /* the planned dumps come as early */
        }
        TRY(pause_then_iterate(scanner, MIN(plan->idle, SCREENING_IDLE)));
        TRY(check_up(scanner, CHECKUP_SCREENING, "to look for closed screens that are still held"));
        plan->last_dump = (double)plan->done;
        if (look < last && !any_lifecycle_is_open(scanner))
            return NULL;
    }
    judge_checkups(scanner, CHECKUP_SCREENING);
    plan->finished = scanner->ended_early = has_confirmed_leak(&scanner->findings);
    return NULL;
}

static Error *take_scheduled_dump(Scanner *scanner) {
    double began = clock_seconds();
    TRY(check_up(scanner, CHECKUP_SCHEDULED,
                 scanner->plan.confirming ? "to see whether the growth stops" : "to measure growth"));
    Outcome outcome = scanner->plan.dumps >= 2 ? judge_checkups(scanner, CHECKUP_SCHEDULED) : (Outcome){0};
    plan_dumped(&scanner->plan, scanner_elapsed(scanner), clock_seconds() - began, outcome);
    if (scanner->plan.outwaits_timers && !scanner->plan.finished)
        progress_line("  timers of %s pile up; running on to see whether they fire and let go",
                      units_duration(outcome.timer_seconds).text);
    else if ((outcome.grows || scanner->plan.confirming) && !scanner->plan.finished)
        progress_line("  something grows; running on to see whether it stops");
    return NULL;
}

static Error *measure_by_iteration(Scanner *scanner) {
    Platform platform = scanner->scenario->target.platform;
    if ((platform == PLATFORM_WEB || platform == PLATFORM_ANDROID) && !scanner->plan.count_is_fixed &&
        !scanner->driver->why_no_dumps && !scanner->options->is_thorough)
        TRY(screen_for_lifecycle_leaks(scanner));
    for (Next next; (next = plan_next(&scanner->plan, scanner_elapsed(scanner))) != NEXT_STOP;) {
        TRY(next == NEXT_ITERATE ? iterate(scanner) : pause_then_iterate(scanner, scanner->plan.idle));
        if (next == NEXT_DUMP)
            TRY(take_scheduled_dump(scanner));
    }
    return NULL;
}

/* The app goes to the background once, and only the three dumps wake it. */
static Error *measure_by_minute(Scanner *scanner, const Step *step) {
    double limit = scanner->scenario->time_limit, seconds = limit > 0 ? MIN(limit, step->seconds) : step->seconds;
    Backdrop backdrop;
    TRY(images_stop_following(scanner));
    scanner->by_minute = true;
    scanner->plan.time_limit = INFINITY;
    scanner->plan.done = 1;
    TRY(background_enter(scanner, step, &backdrop));
    TRY(step->page ? monitor_enter_page(scanner, step->page) : NULL);
    for (size_t i = 0; i < DECIDING_DUMPS; i++) {
        progress_line("  in the background, until %s of %s", units_duration(seconds * DUMP_SHARES[i]).text,
                      units_duration(seconds).text);
        TRY(background_stay(scanner, step, &backdrop, seconds * (DUMP_SHARES[i] - (i ? DUMP_SHARES[i - 1] : 0))));
        TRY(scanner_settle(scanner));
        TRY(scanner_check_up(scanner, CHECKUP_SCHEDULED, backdrop.since + LIFECYCLE_AGE_SECONDS < clock_seconds(),
                             "scheduled", "to measure growth"));
    }
    judge_checkups(scanner, CHECKUP_SCHEDULED);
    if (!step->screen.probe && !scanner->doubt)
        scanner->doubt = string_format("%s: nothing shows that the app worked in the background; add a \"while\" probe",
                                       step->place);
    return background_leave(scanner);
}

Error *measure_leaks(Scanner *scanner) {
    const Step *timed = scenario_timed_step(scanner->scenario);
    if (scanner->driver->screen) {
        TRY(proof_begin(&scanner->proof, &scanner->sight, &scanner->scenario->loop));
        TRY(monitor_connect(scanner));
    }
    scanner->measuring_from = clock_seconds();
    return timed ? error_prefix(measure_by_minute(scanner, timed), "%s at %s", timed->name, timed->place)
                 : measure_by_iteration(scanner);
}
