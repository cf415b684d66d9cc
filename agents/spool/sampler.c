#include "sampler.h"

#include "protocol.h"
#include "settings.h"
#include "spool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Three dumps show what grows. A report takes one block of the disk. */
enum { CLIMBING_DUMPS = 3, FIRST_PATIENCE = 3, LONGEST_PATIENCE = 192, REPORT_BYTES = 4096 };
/* Each further dump waits for this much more heap. A dump may be this much larger than its heap. */
static const double CLIMB = 1.1, DUMP_FACTOR = 3, SHORTEST_POLL = 0.05, KEPT_FOR_REPORTS = 0.02;

static Spool spool;
static unsigned long long run;
static long long polls, dumped_at;
static double dump_share = INFINITY, dump_bytes = INFINITY;
static int dump_lock = -1, dumps, polls_above, patience = FIRST_PATIENCE;

static long long milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

bool sampler_start(double *seconds) {
    static const char above[] = "LEAKLAB_DUMP_ABOVE";
    bool is_share = strchr(setting_text(above), '%');
    *seconds = 60;
    if (!spool_open(&spool) || !setting_number("LEAKLAB_EVERY", SETTING_SECONDS, seconds) ||
        !setting_number(above, is_share ? SETTING_SHARE : SETTING_BYTES, is_share ? &dump_share : &dump_bytes))
        return false;
    *seconds = *seconds > SHORTEST_POLL ? *seconds : SHORTEST_POLL;
    return getrandom(&run, sizeof run, 0) == sizeof run;
}

static void name_file(char path[PATH_MAX], long long number, const char *suffix) {
    snprintf(path, PATH_MAX, "%.*s/%016llx.%013lld%s", PATH_MAX - SPOOL_NAME_BYTES, spool.folder, run, number, suffix);
}

static void add_figure(FILE *report, const char *key, long long value) {
    if (value >= 0)
        fprintf(report, ", \"%s\": %lld", key, value);
}

static long long own_figure(const char *file, const char *key) {
    char line[256];
    long long value = -1;
    FILE *lines = fopen(file, "re");
    while (lines && value < 0 && fgets(line, sizeof line, lines))
        value = strncmp(line, key, strlen(key)) == 0 ? strtoll(line + strlen(key), NULL, 10) : -1;
    if (lines)
        fclose(lines);
    return value;
}

static void write_report(double used, double limit, bool has_crossed) {
    char draft[PATH_MAX], path[PATH_MAX];
    name_file(draft, polls, ".part");
    name_file(path, polls, SPOOL_REPORT_SUFFIX);
    mkdir(spool.folder, 0700); /* in case somebody has tidied up */
    FILE *report = spool_has_room(&spool, REPORT_BYTES) ? fopen(draft, "wxe") : NULL;
    if (!report)
        return;
    long long now = milliseconds_now() / 1000;
    fprintf(report, "{\"samples\": [{\"at\": %lld, \"startup\": %s", now, polls ? "false" : "true");
    add_figure(report, "heap", (long long)used);
    add_figure(report, "heap_limit", (long long)limit);
    add_figure(report, "pss", 1024 * own_figure("/proc/self/smaps_rollup", "Pss:"));
    add_figure(report, "threads", own_figure("/proc/self/status", "Threads:"));
    fprintf(report, "}], \"events\": [");
    if (has_crossed)
        fprintf(report, "{\"at\": %lld, \"kind\": \"threshold\", \"metric\": \"heap\", \"value\": %lld}", now,
                (long long)used);
    fprintf(report, "]}\n");
    if (fclose(report) != 0 || rename(draft, path) != 0)
        unlink(draft);
    spool_charge(&spool, REPORT_BYTES);
}

/* Of the host, or of the container. Its cached files can be given up. */
static double spare_memory(void) {
    static const char *const groups[][4] = {
        {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.current", "/sys/fs/cgroup/memory.stat", "inactive_file"},
        {"/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.usage_in_bytes",
         "/sys/fs/cgroup/memory/memory.stat", "total_inactive_file"}};
    long long spare = 1024 * own_figure("/proc/meminfo", "MemAvailable:");
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        long long limit = own_figure(groups[i][0], ""),
                  held = own_figure(groups[i][1], "") - own_figure(groups[i][2], groups[i][3]);
        spare = limit > 0 && limit - held < spare ? limit - held : spare;
    }
    return (double)spare;
}

static bool skip_dump(const char *reason) {
    static const char *last_reason;
    if (reason != last_reason)
        fprintf(stderr, "leaklab: no heap dump is taken, since %s\n", reason);
    last_reason = reason;
    return false;
}

/* The lock stays with a process until its last dump, so that a cluster gives one series and not many first dumps. */
static bool dump_heap(const ManagedHeap *heap) {
    char draft[PATH_MAX], path[PATH_MAX];
    double used = 0, limit = 0;
    struct stat status;
    long long now = milliseconds_now();
    name_file(draft, now, ".part.hprof");
    name_file(path, now, SPOOL_DUMP_SUFFIX);
    if (!heap->measure(heap->context, &used, &limit))
        return false;
    if (heap->dump_memory > 0 && heap->dump_memory * used > spare_memory())
        return skip_dump("it could need more memory than is free; lower LEAKLAB_DUMP_ABOVE");
    if (!spool_has_room(&spool, DUMP_FACTOR * used + KEPT_FOR_REPORTS * spool.daily_bytes))
        return skip_dump("the spool or its daily cap has no room for it");
    dump_lock = dump_lock < 0 ? spool_lock_dumps(&spool) : dump_lock;
    if (dump_lock < 0)
        return false;
    bool is_written = heap->dump(heap->context, draft) && stat(draft, &status) == 0;
    if (!is_written || !spool_charge(&spool, (double)status.st_size) || rename(draft, path) != 0)
        unlink(draft);
    return true;
}

static void let_others_dump(void) {
    if (dump_lock >= 0)
        close(dump_lock);
    dump_lock = -1;
}

void sampler_dump(const ManagedHeap *heap) {
    dump_heap(heap);
    if (!dumps || dumps == CLIMBING_DUMPS)
        let_others_dump();
}

static bool is_above(double used, double limit) {
    return used > dump_bytes || used > dump_share * limit;
}

/* Garbage must cost no dump. */
static bool stays_above(const ManagedHeap *heap, double *used, double *limit) {
    polls_above = dumps < CLIMBING_DUMPS && is_above(*used, *limit) ? polls_above + 1 : 0;
    if (polls_above < patience)
        return false;
    polls_above = 0;
    patience = patience < LONGEST_PATIENCE ? 2 * patience : patience; /* unless it leads to a dump */
    heap->collect(heap->context);
    return heap->measure(heap->context, used, limit) && is_above(*used, *limit);
}

void sampler_poll(const ManagedHeap *heap) {
    double used = 0, limit = 0;
    if (!heap->measure(heap->context, &used, &limit))
        return;
    bool has_crossed = stays_above(heap, &used, &limit);
    write_report(used, limit, has_crossed);
    polls++;
    if (has_crossed && dump_heap(heap)) {
        dumps++;
        dumped_at = polls;
        patience = FIRST_PATIENCE;
        dump_share = INFINITY;
        dump_bytes = CLIMB * used;
    }
    if (dumps == CLIMBING_DUMPS || polls > dumped_at + LONGEST_PATIENCE)
        let_others_dump();
}
