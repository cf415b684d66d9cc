#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { WORKERS = 6, ROUNDS = 60000, SLOTS = 4096, RARELY = 200, LEAK_BYTES = 1 << 13, FORKS = 20 };
enum { LEAKS = WORKERS * ROUNDS / RARELY };

/* Blocks pass between threads through these, so most are freed by another thread than made them. */
static void *slots[SLOTS];
static _Thread_local void *kept;

static void *do_nothing(void *value) {
    return value;
}

/* Each path is another stack, so the tables grow while others read them. */
static void *allocate_by_path(unsigned path, size_t bytes) {
    if (path < 2)
        return malloc(bytes);
    if (path % 2) {
        void *block = allocate_by_path(path / 2, bytes);
        __asm__ volatile("");
        return block;
    }
    return allocate_by_path(path / 2, bytes);
}

static void use_everything_else(bool detach) {
    size_t page = (size_t)getpagesize();
    kept = malloc(LEAK_BYTES);
    char *pages = mmap(NULL, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pages = mremap(pages, page, 3 * page, MREMAP_MAYMOVE);
    REQUIRE(munmap(pages + page, 2 * page) == 0 && close(dup(1)) == 0);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, do_nothing, NULL) == 0);
    REQUIRE((detach ? pthread_detach(thread) : pthread_join(thread, NULL)) == 0);
}

static void *work(void *seed) {
    for (int round = 0; round < ROUNDS; round++) {
        unsigned random = (unsigned)rand_r(seed);
        void *block = allocate_by_path(random % 1024, random % 500);
        block = __atomic_exchange_n(&slots[random / 1024 % SLOTS], block, __ATOMIC_ACQ_REL);
        free(round % 3 ? block : realloc(block, 1 + random % 900));
        if (round % RARELY == 0)
            use_everything_else(round / RARELY % 2);
    }
    return NULL;
}

/* Some of these forks happen while another thread holds one of the agent's locks. */
static void fork_meanwhile(void) {
    for (int count = 0; count < FORKS && !is_emulated; count++) {
        pid_t child = fork();
        if (child == 0) {
            for (size_t slot = 0; slot < SLOTS; slot++)
                slots[slot] = realloc(slots[slot], 10);
            use_everything_else(false);
            _exit(0);
        }
        require_success(child);
    }
}

void check_stress(void) {
    pthread_t workers[WORKERS];
    unsigned seeds[WORKERS];
    remember_tallies();
    for (unsigned index = 0; index < WORKERS; index++) {
        seeds[index] = index;
        REQUIRE(pthread_create(&workers[index], NULL, work, &seeds[index]) == 0);
    }
    fork_meanwhile();
    for (int index = 0; index < WORKERS; index++)
        pthread_join(workers[index], NULL);
    for (size_t slot = 0; slot < SLOTS; slot++)
        free(slots[slot]);
    await_count(SITE_THREAD, 0);
    await_count(SITE_UNJOINED, 0);
    REQUIRE(own_record->site_count > 1000);
    require_change(SITE_HEAP, LEAKS, (int64_t)LEAKS * LEAK_BYTES, __FILE__, __LINE__);
    require_change(SITE_MAPPING, LEAKS, (int64_t)LEAKS * getpagesize(), __FILE__, __LINE__);
    require_change(SITE_DESCRIPTOR, 0, 0, __FILE__, __LINE__);
    require_change(SITE_THREAD, 0, 0, __FILE__, __LINE__);
    require_change(SITE_UNJOINED, 0, 0, __FILE__, __LINE__);
}

enum { SIGNALS = 300 };
static volatile sig_atomic_t signals_seen;

static void leak_descriptor(int number) {
    (void)number;
    if (signals_seen < SIGNALS && dup(1) >= 0)
        signals_seen++;
}

/* The handler interrupts the agent at any point, often within a lock. */
void check_signals(void) {
    remember_tallies();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = leak_descriptor}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
    for (unsigned round = 0; signals_seen < SIGNALS; round++) {
        free(allocate_by_path(round / 16 % 2048, 10));
        if (round % 16 == 0)
            close(dup(1));
    }
    require_change(SITE_DESCRIPTOR, SIGNALS, 0, __FILE__, __LINE__);
    require_change(SITE_HEAP, 0, 0, __FILE__, __LINE__);
}
