/* A player that handles one track for each line of its input. The argument plants one leak; without it, it is clean. */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FRAME_BYTES = 1 << 16, RECENT_TRACKS = 300 };

typedef struct Track {
    struct Track *previous;
    char *title;
    char samples[1000];
} Track;

static const char *planted = "";
static Track *history;
static char *recent_titles[RECENT_TRACKS];

static bool leaks(const char *what) {
    return strcmp(planted, what) == 0;
}

static inline Track *open_track(const char *title) {
    Track *track = calloc(1, sizeof *track); /* memory */
    if (!track)
        abort();
    track->title = strdup(title);
    return track;
}

static void close_track(Track *track) {
    if (leaks("memory")) { /* still reachable, so a leak checker that runs at exit sees nothing */
        track->previous = history;
        history = track;
        return;
    }
    free(track->title);
    free(track);
}

static void *decode(void *track) {
    return track;
}

static void play(Track *track) {
    pthread_t decoder;
    int source = open("/dev/null", O_RDONLY);                                              /* descriptor */
    void *frame = mmap(NULL, FRAME_BYTES, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); /* mapping */
    if (pthread_create(&decoder, NULL, decode, track) == 0 && !leaks("thread"))            /* thread */
        pthread_join(decoder, NULL);
    if (!leaks("mapping"))
        munmap(frame, FRAME_BYTES);
    if (!leaks("descriptor"))
        close(source);
}

int main(int count, char **words) {
    char line[100];
    planted = count > 1 ? words[1] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("ready");
    for (size_t played = 0; fgets(line, sizeof line, stdin); played++) {
        Track *track = open_track(line);
        play(track);
        close_track(track);
        free(recent_titles[played % RECENT_TRACKS]); /* a cache with a bound is no leak */
        recent_titles[played % RECENT_TRACKS] = strdup(line);
        puts("done");
    }
    return 0;
}
