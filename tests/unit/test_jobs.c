#include "stores.h"

#include "store/workers.h"

static const char ON_HOST[] = "{\"on\":\"host\"}";

static int64_t submit(Store *store, const char *priority, const char *place, int64_t parent, const char *key) {
    AUTO_JSON json_t *need = json_pack("{s:s}", "on", place), *spec = json_object();
    int64_t id = 0;
    assert_ok(jobs_submit(store, &(NewJob){"run", "title", priority, need, spec, 60, parent, key}, &id));
    return id;
}

/* 0 when there is none. */
static int64_t claim(Store *store, const char *worker, const char *seat) {
    AUTO_STRINGS Strings needs = {0};
    AUTO_JSON json_t *job = NULL;
    strings_add(&needs, ON_HOST);
    assert_ok(jobs_claim(store, &(Seat){worker, seat}, &needs, &job));
    return json_get_integer(job, "id");
}

static bool end(Store *store, int64_t id, int64_t attempt, JobOutcome outcome) {
    bool is_accepted = false;
    assert_ok(jobs_end(store,
                       &(JobEnd){id, attempt, outcome, outcome == OUTCOME_RESULT ? "clean" : NULL, "why", .retries = 1},
                       &is_accepted));
    return is_accepted;
}

static void assert_state(Store *store, int64_t id, const char *state, const char *verdict) {
    AUTO_JSON json_t *job = NULL;
    assert_ok(jobs_get(store, id, &job));
    assert_string_equal(json_view_text(job, "state"), state);
    assert_string_equal(json_view_text(job, "verdict"), verdict);
}

TEST(a_priority_is_a_head_start_so_nothing_starves) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    Store *store = opened.store;
    submit(store, "urgent", "device", 0, NULL);
    int64_t old = submit(store, "low", "host", 0, NULL);
    assert_ok(store_do(store, "UPDATE jobs SET turn = turn - 13 * 3600", NULL));
    int64_t low = submit(store, "low", "host", 0, NULL), urgent = submit(store, "urgent", "host", 0, NULL);
    assert_int_equal(claim(store, "w", "1"), old);
    assert_int_equal(claim(store, "w", "1"), 0);
    assert_int_equal(claim(store, "w", "2"), urgent);
    assert_int_equal(claim(store, "w", "3"), low);
    assert_int_equal(claim(store, "w", "4"), 0);
}

TEST(only_the_current_attempt_ends_a_job_and_only_once) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    Store *store = opened.store;
    int64_t id = submit(store, "normal", "host", 0, "key");
    assert_int_equal(submit(store, "normal", "host", 0, "key"), id);
    assert_ok(workers_join(store, &(WorkerEntry){"gone", "here", 1}, -1));
    assert_ok(workers_join(store, &(WorkerEntry){"alive", "there", 1}, 60));
    assert_int_equal(claim(store, "gone", "1"), id);
    assert_ok(workers_reap(store));
    assert_int_equal(claim(store, "alive", "2"), id);
    assert_ok(workers_reap(store));
    assert_false(end(store, id, 1, OUTCOME_RESULT));
    assert_state(store, id, "running", "");
    assert_true(end(store, id, 2, OUTCOME_RESULT));
    assert_true(end(store, id, 2, OUTCOME_RESULT));
    assert_false(end(store, id, 2, OUTCOME_LOST));
    assert_state(store, id, "done", "clean");
}

TEST(faults_and_losses_are_bounded_and_shutdowns_are_not) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    static const int64_t most_attempts[] = {
        [OUTCOME_RESULT] = 1, [OUTCOME_FAULT] = 2, [OUTCOME_LOST] = 5, [OUTCOME_RELEASED] = 20};
    for (JobOutcome outcome = OUTCOME_RESULT; outcome <= OUTCOME_RELEASED; outcome++) {
        int64_t id = submit(opened.store, "normal", "host", 0, NULL), attempts = 0;
        while (attempts < 20 && claim(opened.store, "w", "1"))
            assert_true(end(opened.store, id, ++attempts, outcome));
        assert_int_equal(attempts, most_attempts[outcome]);
    }
}

TEST(cancelling_a_plan_reaches_its_jobs) {
    CLEANUP(test_store_close) TestStore opened = test_store_open();
    Store *store = opened.store;
    int64_t plan = submit(store, "normal", "plan", 0, NULL), running = submit(store, "high", "host", plan, NULL),
            queued = submit(store, "low", "host", plan, NULL);
    assert_int_equal(claim(store, "w", "1"), running);
    assert_ok(jobs_cancel(store, plan));
    assert_true(end(store, running, 1, OUTCOME_LOST));
    assert_state(store, plan, "cancelled", "");
    assert_state(store, running, "cancelled", "");
    assert_state(store, queued, "cancelled", "");
}

RUN_TESTS(CASE(a_priority_is_a_head_start_so_nothing_starves), CASE(only_the_current_attempt_ends_a_job_and_only_once),
          CASE(faults_and_losses_are_bounded_and_shutdowns_are_not), CASE(cancelling_a_plan_reaches_its_jobs))
