/* Holds a million blocks from 16,384 stacks and keeps allocating. On SIGUSR1 it prints the longest time in nanoseconds
 * that one round has taken since the last line. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BLOCKS = 1000000, STACKS = 1 << 14 };

static void *blocks[BLOCKS];
static volatile sig_atomic_t asked = 1;

static void ask(int number) {
    asked = number;
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void *allocate_by_path(size_t path) {
    if (path < 2)
        return malloc(48);
    if (path % 2) {
        void *block = allocate_by_path(path / 2);
        __asm__ volatile(""); /* keeps the two calls apart */
        return block;
    }
    return allocate_by_path(path / 2);
}

int main(void) {
    signal(SIGUSR1, ask);
    int64_t longest = 0, last = now();
    for (size_t round = 0;; round++) {
        free(blocks[round % BLOCKS]);
        blocks[round % BLOCKS] = allocate_by_path(STACKS + round % STACKS);
        int64_t time = now();
        longest = time - last > longest ? time - last : longest;
        last = time;
        if (asked && round >= BLOCKS) {
            asked = 0;
            if (printf("%jd\n", (intmax_t)longest) < 0 || fflush(stdout) != 0)
                return 1;
            longest = 0;
            last = now();
        }
    }
}
