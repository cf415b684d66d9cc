#include "stores.h"

#include "orchestrator/scheduler/schedule.h"
#include "store/upkeep.h"

#include <time.h>

static int64_t moment(const char *text) {
    struct tm parts = {0};
    assert_non_null(strptime(text, "%Y-%m-%d %H:%M", &parts));
    return timegm(&parts);
}

/* Times are UTC. */
static void assert_due(const char *line, const char *zone, const char *const *times) {
    Cron cron;
    assert_ok(cron_parse(line, &cron));
    for (; times[1]; times++)
        assert_string_equal(units_moment((double)cron_next(&cron, zone, moment(times[0]))).text,
                            units_moment((double)moment(times[1])).text);
}

TEST(fields_take_lists_ranges_steps_and_names) {
    assert_due("0 2 * * *", "Asia/Shanghai", WORDS("2026-01-01 00:00", "2026-01-01 18:00", "2026-01-02 18:00"));
    assert_due("10-50/20 9 * * FRI-SUN", "UTC",
               WORDS("2026-01-04 09:10", "2026-01-04 09:30", "2026-01-04 09:50", "2026-01-09 09:10"));
    assert_due("0 0 13 * 5", "UTC",
               WORDS("2026-01-08 00:00", "2026-01-09 00:00", "2026-01-13 00:00", "2026-01-16 00:00"));
    assert_due("0 0 29 feb *", "UTC", WORDS("2026-01-01 00:00", "2028-02-29 00:00"));
    assert_due("@daily", "Asia/Kathmandu", WORDS("2026-01-01 00:00", "2026-01-01 18:15"));
    for (const char *const *line =
             WORDS("0 2 * *", "60 * * * *", "5-1 * * * *", "*/0 * * * *", "0 0 30 2 *", "1, * * * *");
         *line; line++)
        assert_fails_with(cron_parse(*line, &(Cron){0}), "\"");
}

TEST(a_skipped_time_runs_at_the_jump_and_a_repeated_one_once) {
    assert_due("30 2 * * *", "Europe/Berlin", WORDS("2026-03-28 01:30", "2026-03-29 01:00", "2026-03-30 00:30"));
    assert_due("30 2 * * *", "Europe/Berlin", WORDS("2026-10-24 00:30", "2026-10-25 00:30", "2026-10-26 01:30"));
    assert_due("30 * * * *", "Europe/Berlin", WORDS("2026-10-25 00:30", "2026-10-25 01:30", "2026-10-25 02:30"));
    assert_due("15 2 * * *", "Australia/Lord_Howe", WORDS("2026-10-02 15:45", "2026-10-03 15:30", "2026-10-04 15:15"));
    assert_due("0 0 * * *", "America/Santiago", WORDS("2026-09-05 04:00", "2026-09-06 04:00", "2026-09-07 03:00"));
}

static int64_t count_runs(Store *store) {
    return scalar(store, "SELECT count(*) FROM jobs");
}

/* A tick every 20 minutes, with each run over by the next. */
static void let_time_pass(Store *store, const Lab *lab, const char *from, const char *to, bool runs_end) {
    for (int64_t now = moment(from); now <= moment(to); now += 1200) {
        assert_ok(schedule_tick(store, lab, (double)now));
        if (runs_end)
            assert_ok(store_do(store, "UPDATE jobs SET state = 'done' WHERE state = 'queued'", NULL));
    }
}

TEST(a_year_has_one_run_a_day_and_missed_ones_are_made_up_once) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    LabPlan plan = {"daily", .schedule = "40 2 * * *", .zone = "Europe/Berlin", .time_limit = 60};
    Lab lab = {.plans = {&plan, 1}};
    assert_ok(cron_parse(plan.schedule, &plan.cron));
    let_time_pass(opened.store, &lab, "2026-01-01 00:00", "2026-12-31 23:00", true);
    assert_int_equal(count_runs(opened.store), 365);
    let_time_pass(opened.store, &lab, "2027-01-10 12:00", "2027-01-10 23:00", true);
    assert_int_equal(count_runs(opened.store), 366);
    plan.skips_missed = true;
    let_time_pass(opened.store, &lab, "2027-01-20 12:00", "2027-01-21 12:00", true);
    assert_int_equal(count_runs(opened.store), 367);
}

TEST(runs_do_not_pile_up_behind_a_slow_one_and_a_new_rule_starts_afresh) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    LabPlan plan = {"daily", .schedule = "0 * * * *", .zone = "UTC", .time_limit = 60};
    Lab lab = {.plans = {&plan, 1}};
    assert_ok(cron_parse(plan.schedule, &plan.cron));
    let_time_pass(opened.store, &lab, "2026-01-01 00:10", "2026-01-01 09:10", false);
    assert_int_equal(count_runs(opened.store), 1);
    let_time_pass(opened.store, &lab, "2026-01-01 09:15", "2026-01-01 09:55", true);
    assert_int_equal(count_runs(opened.store), 2);
    plan.schedule = "0 3 * * *";
    assert_ok(cron_parse(plan.schedule, &plan.cron));
    let_time_pass(opened.store, &lab, "2026-01-01 12:00", "2026-01-02 02:40", true);
    assert_int_equal(count_runs(opened.store), 2);
}

TEST(a_clock_that_was_a_year_ahead_costs_no_run) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    LabPlan plan = {"daily", .schedule = "40 2 * * *", .zone = "UTC", .time_limit = 60};
    Lab lab = {.plans = {&plan, 1}};
    assert_ok(cron_parse(plan.schedule, &plan.cron));
    let_time_pass(opened.store, &lab, "2027-03-01 00:00", "2027-03-01 12:00", true);
    let_time_pass(opened.store, &lab, "2026-03-01 12:00", "2026-03-04 12:00", true);
    assert_int_equal(count_runs(opened.store), 4);

    assert_ok(store_do(opened.store, "UPDATE jobs SET submitted_at = lab_now() + 3e7 WHERE id = 1", NULL));
    assert_ok(
        store_do(opened.store, "INSERT INTO holds VALUES ('far', lab_now() + 3e7), ('near', lab_now() + 60)", NULL));
    assert_ok(store_recover_from_clock(opened.store, 30));
    assert_int_equal(scalar(opened.store, "SELECT count(*) FROM holds"), 1);
    let_time_pass(opened.store, &lab, "2027-03-01 02:40", "2027-03-01 02:40", true);
    assert_ok(store_do(opened.store, "UPDATE schedules SET due_at = ?", BINDS(INTEGER(moment("2027-03-01 02:40")))));
    let_time_pass(opened.store, &lab, "2027-03-01 02:40", "2027-03-01 02:40", true);
    assert_int_equal(count_runs(opened.store), 6);
}

RUN_TESTS(CASE(a_clock_that_was_a_year_ahead_costs_no_run), CASE(fields_take_lists_ranges_steps_and_names),
          CASE(a_skipped_time_runs_at_the_jump_and_a_repeated_one_once),
          CASE(a_year_has_one_run_a_day_and_missed_ones_are_made_up_once),
          CASE(runs_do_not_pile_up_behind_a_slow_one_and_a_new_rule_starts_afresh))
