#include "check.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <time.h>

enum { STACK = 512 << 10 };

static pthread_t id;
static pthread_attr_t attributes;
static sem_t go;

static void *returns(void *value) {
    REQUIRE(pthread_equal(id, pthread_self()));
    sem_wait(&go);
    return value;
}

static void *exits(void *value) {
    sem_wait(&go);
    pthread_exit(value);
}

static void start(void *(*routine)(void *)) {
    EXPECT(SITE_THREAD, 1, STACK, REQUIRE(pthread_create(&id, &attributes, routine, &go) == 0));
}

static const AgentSite *only_live(SiteKind kind) {
    const AgentSite *site = own_record->sites;
    while (site->kind != kind || !site->count)
        site++;
    return site;
}

static void end_unjoined(void *(*routine)(void *), bool cancel) {
    start(routine);
    const AgentSite *running = only_live(SITE_THREAD);
    REQUIRE((cancel ? pthread_cancel(id) : sem_post(&go)) == 0);
    await_count(SITE_UNJOINED, 1);
    const AgentSite *ended = only_live(SITE_UNJOINED);
    REQUIRE(running->count == 0 && running->bytes == 0);
    REQUIRE(ended->depth == running->depth && memcmp(ended->frames, running->frames, sizeof ended->frames) == 0);
}

static void check_ends(void) {
    void *result;
    struct timespec never = {.tv_sec = time(NULL) + 1000};
    end_unjoined(returns, false);
    EXPECT(SITE_UNJOINED, -1, -STACK, REQUIRE(pthread_join(id, &result) == 0 && result == &go));
    end_unjoined(exits, false);
    EXPECT(SITE_UNJOINED, -1, -STACK, REQUIRE(pthread_timedjoin_np(id, &result, &never) == 0 && result == &go));
    end_unjoined(returns, true);
    EXPECT(SITE_UNJOINED, -1, -STACK, pthread_clockjoin_np(id, &result, CLOCK_REALTIME, &never));
    REQUIRE(result == PTHREAD_CANCELED); /* NOLINT(performance-no-int-to-ptr) */
    end_unjoined(returns, false);
    EXPECT(SITE_UNJOINED, -1, -STACK, while (pthread_tryjoin_np(id, NULL) == EBUSY) continue);
    end_unjoined(returns, false);
    EXPECT(SITE_UNJOINED, -1, -STACK, pthread_detach(id));
}

static void check_failures(void) {
    start(returns);
    EXPECT(SITE_THREAD, 0, 0, REQUIRE(pthread_tryjoin_np(id, NULL) == EBUSY));
    EXPECT(SITE_THREAD, 0, 0, REQUIRE(pthread_timedjoin_np(id, NULL, &(struct timespec){0}) == ETIMEDOUT));
    EXPECT_TOTAL(SITE_UNJOINED, 1, STACK, sem_post(&go); await_count(SITE_UNJOINED, 1));
}

static void end_detached(void) {
    EXPECT(SITE_UNJOINED, 0, 0, sem_post(&go); await_count(SITE_THREAD, 0));
}

void check_threads(void) {
    sem_init(&go, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK);
    check_ends();

    start(returns);
    EXPECT(SITE_THREAD, 0, 0, pthread_detach(id));
    end_detached();
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    start(returns);
    end_detached();
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_JOINABLE);

    check_failures();
    pthread_attr_setstacksize(&attributes, (size_t)1 << 60);
    EXPECT(SITE_THREAD, 0, 0, REQUIRE(pthread_create(&id, &attributes, returns, NULL) != 0));
}
