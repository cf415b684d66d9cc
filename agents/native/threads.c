#include "threads.h"

#include "hook.h"
#include "memo.h"
#include "pages.h"
#include "process.h"
#include "sites.h"

#include <pthread.h>
#include <string.h>

enum { BUCKET_BITS = 9, THREADS_AT_ONCE = 48 };

typedef struct Thread {
    struct Thread *next; /* in its bucket, or among the spares */
    void *(*routine)(void *);
    void *argument;
    pthread_t id, *id_wanted_at; /* the latter is NULL once the thread is listed */
    int64_t stack_bytes;
    Site site;                                   /* where it is counted now */
    bool creator_is_done, has_ended, is_claimed; /* claimed: joined or detached */
} Thread;

static Thread *buckets[1 << BUCKET_BITS], *spares;
static Lock lock;

/* A key's destructor runs however a thread ends: by return, pthread_exit or cancellation. */
static pthread_key_t ending_key;
static bool has_ending_key;

/* A forked child's first thread still has its parent's Thread under the key. */
static unsigned generation;
static _Thread_local unsigned generation_at_start;

static Thread **bucket_of(pthread_t id) {
    return &buckets[id * GOLDEN_RATIO >> (64 - BUCKET_BITS)];
}

static void make_spare(Thread *thread) {
    thread->next = spares;
    spares = thread;
}

static Thread *take_spare(void) {
    EXCLUSIVE(&lock);
    Thread *batch = spares ? NULL : pages_take(THREADS_AT_ONCE * sizeof *batch);
    for (size_t index = 0; batch && index < THREADS_AT_ONCE; index++)
        make_spare(&batch[index]);
    Thread *thread = spares;
    if (thread)
        spares = thread->next;
    return thread;
}

/* By the creator or the new thread, whichever is first. Programs count on the id being stored before the routine runs,
 * and the routine may free the place where it is stored. */
static void list(Thread *thread, pthread_t id) {
    if (!thread->id_wanted_at)
        return;
    *thread->id_wanted_at = thread->id = id;
    thread->id_wanted_at = NULL;
    thread->next = *bucket_of(id);
    *bucket_of(id) = thread;
    record_tally(thread->site, 1, thread->stack_bytes);
}

static void move(Thread *thread, Site site) {
    record_tally(thread->site, -1, -thread->stack_bytes);
    record_tally(site, 1, thread->stack_bytes);
    thread->site = site;
}

static void retire_if_done(Thread *thread) {
    if (!thread->has_ended || !thread->is_claimed)
        return;
    move(thread, NO_SITE);
    if (!thread->creator_is_done)
        return;
    Thread **link = bucket_of(thread->id);
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    make_spare(thread);
}

static void on_ending(void *value) {
    if (!process_is_recording() || generation_at_start != generation)
        return;
    Thread *thread = value;
    EXCLUSIVE(&lock);
    thread->has_ended = true;
    if (!thread->is_claimed)
        move(thread, sites_with_same_stack(SITE_UNJOINED, thread->site));
    retire_if_done(thread);
}

void threads_reset(void) {
    memset(buckets, 0, sizeof buckets);
    spares = NULL;
    lock = (Lock){0};
    generation++;
    if (!has_ending_key)
        has_ending_key = pthread_key_create(&ending_key, on_ending) == 0;
}

static void on_starting(Thread *thread) {
    EXCLUSIVE(&lock);
    list(thread, pthread_self());
}

static void *run(void *value) {
    Thread *thread = value;
    unwind_adopt_stack(as_pointer(pthread_self()), (size_t)thread->stack_bytes); /* glibc keeps it atop the stack */
    generation_at_start = generation;
    on_starting(thread);
    pthread_setspecific(ending_key, thread);
    return thread->routine(thread->argument);
}

static void read_attributes(const pthread_attr_t *attributes, Thread *thread) {
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    size_t stack_bytes = 0;
    int state = PTHREAD_CREATE_JOINABLE;
    pthread_attr_getstacksize(attributes ? attributes : &defaults, &stack_bytes);
    pthread_attr_getdetachstate(attributes ? attributes : &defaults, &state);
    pthread_attr_destroy(&defaults);
    thread->stack_bytes = (int64_t)stack_bytes;
    thread->is_claimed = state == PTHREAD_CREATE_DETACHED;
}

HOOK(int, pthread_create, pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    if (inside_hook || !process_records())
        return NEXT(pthread_create)(id, attributes, routine, argument);
    Thread *thread = has_ending_key ? take_spare() : NULL;
    if (!thread) {
        record_untracked();
        return NEXT(pthread_create)(id, attributes, routine, argument);
    }
    *thread = (Thread){.routine = routine, .argument = argument, .id_wanted_at = id};
    thread->site = sites_of_caller(SITE_THREAD, &CALLER);
    read_attributes(attributes, thread);

    pthread_t created;
    inside_hook = true; /* libc's block for the thread would be a second finding for one leak */
    int error = NEXT(pthread_create)(&created, attributes, run, thread);
    inside_hook = false;

    EXCLUSIVE(&lock);
    if (error) {
        make_spare(thread);
        return error;
    }
    list(thread, created);
    thread->creator_is_done = true;
    retire_if_done(thread);
    return 0;
}

/* Before the join or detach, after which the id may already be another thread's. */
static Thread *find_unclaimed(pthread_t id) {
    if (!process_is_recording())
        return NULL;
    EXCLUSIVE(&lock);
    Thread *thread = *bucket_of(id);
    while (thread && (thread->id != id || thread->is_claimed))
        thread = thread->next;
    return thread;
}

static int claim(Thread *thread, int error) {
    if (!thread || error)
        return error;
    EXCLUSIVE(&lock);
    thread->is_claimed = true;
    retire_if_done(thread);
    return 0;
}

#define CLAIMS(name, arguments, ...) \
    HOOK(int, name, __VA_ARGS__) { \
        Thread *thread = find_unclaimed(id); \
        return claim(thread, NEXT(name) arguments); \
    }

CLAIMS(pthread_detach, (id), pthread_t id)
CLAIMS(pthread_join, (id, result), pthread_t id, void **result)
CLAIMS(pthread_tryjoin_np, (id, result), pthread_t id, void **result)
CLAIMS(pthread_timedjoin_np, (id, result, deadline), pthread_t id, void **result, const struct timespec *deadline)
CLAIMS(pthread_clockjoin_np, (id, result, clock, deadline), pthread_t id, void **result, clockid_t clock,
       const struct timespec *deadline)
