/* Usage: malloc_loop THREADS
 * Three million allocations in all, each 12 calls deep, with a thousand blocks live in each thread. */
#include <pthread.h>
#include <stdlib.h>

enum { ALLOCATIONS = 3000000, DEPTH = 12, LIVE = 1024, MOST_THREADS = 16 };

static long thread_count;

static void *descend(int depth, size_t bytes) {
    return depth > 1 ? descend(depth - 1, bytes) : malloc(bytes);
}

static void *work(void *unused) {
    void *live[LIVE] = {0};
    for (size_t round = 0; round < (size_t)(ALLOCATIONS / thread_count); round++) {
        free(live[round % LIVE]);
        live[round % LIVE] = descend(DEPTH, 16 + round * 7 % 500);
    }
    for (size_t slot = 0; slot < LIVE; slot++)
        free(live[slot]);
    return unused;
}

int main(int count, char **words) {
    pthread_t threads[MOST_THREADS];
    long wanted = thread_count = count == 2 ? strtol(words[1], NULL, 10) : 0;
    if (wanted < 1 || wanted > MOST_THREADS)
        return 2;
    for (long index = 0; index < wanted; index++)
        if (pthread_create(&threads[index], NULL, work, NULL) != 0)
            return 1;
    for (long index = 0; index < wanted; index++)
        pthread_join(threads[index], NULL);
    return 0;
}
