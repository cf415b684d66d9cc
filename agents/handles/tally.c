#include "tally.h"

#include "spool/spool.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOTS = 1 << 14, OWN_FRAMES = 8, NEXT_HIGH = 16 };

struct Site {
    uintptr_t key; /* written last */
    AgentSite *shared;
    int64_t high;
};

static AgentRecord *record;
static char record_path[PATH_MAX];
static Site sites[SLOTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool tally_start(void) {
    if (!spool_find_record_folder(record_path) || !spool_admits_record())
        return false;
    snprintf(record_path + strlen(record_path), SPOOL_NAME_BYTES, "/" HANDLES_FILE_PREFIX "%d", getpid());
    int file = tally_open_beside("");
    if (file < 0)
        return false;
    /* A write to a hole on a full disk would raise SIGBUS. */
    record =
        ftruncate(file, sizeof *record) == 0 && posix_fallocate(file, 0, offsetof(AgentRecord, sites[SLOTS / 2])) == 0
            ? mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
            : MAP_FAILED;
    close(file);
    if (record == MAP_FAILED)
        return false;
    record->pid = (uint32_t)getpid();
    memcpy(record->magic, AGENT_MAGIC, sizeof record->magic);
    return true;
}

void tally_set_flag(uint32_t flag) {
    __atomic_fetch_or(&record->flags, flag, __ATOMIC_RELAXED);
}

int tally_open_beside(const char *suffix) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s%s", record_path, suffix);
    return open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

static Site *slot_for(uintptr_t key) {
    for (size_t at = key * 0x9E3779B97F4A7C15U >> 50;; at = (at + 1) % SLOTS) {
        uintptr_t found = __atomic_load_n(&sites[at].key, __ATOMIC_ACQUIRE);
        if (!found || found == key)
            return &sites[at];
    }
}

Site *tally_site(SiteKind kind, void *caller) {
    uintptr_t key = (uintptr_t)caller * SITE_KINDS + kind;
    Site *site = slot_for(key);
    if (__atomic_load_n(&site->key, __ATOMIC_ACQUIRE) == key)
        return site;
    pthread_mutex_lock(&lock);
    site = slot_for(key);
    if (!site->key && record->site_count < SLOTS / 2) {
        site->shared = &record->sites[record->site_count];
        site->shared->kind = kind;
        __atomic_store_n(&record->site_count, record->site_count + 1, __ATOMIC_RELEASE);
        __atomic_store_n(&site->key, key, __ATOMIC_RELEASE);
    } else if (!site->key) {
        record->untracked++;
        site = NULL;
    }
    pthread_mutex_unlock(&lock);
    return site;
}

uint32_t tally_number(const Site *site) {
    return (uint32_t)(site->shared - record->sites);
}

bool tally_raise(Site *site) {
    int64_t count = __atomic_add_fetch(&site->shared->count, 1, __ATOMIC_RELAXED),
            high = __atomic_load_n(&site->high, __ATOMIC_RELAXED);
    return count > high && __atomic_compare_exchange_n(&site->high, &high, count * NEXT_HIGH, false, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED);
}

void tally_lower(Site *site) {
    __atomic_sub_fetch(&site->shared->count, 1, __ATOMIC_RELAXED);
}

static uint64_t encode(void *address, const struct link_map *module) {
    char path[PATH_MAX];
    if (!module || !realpath(*module->l_name ? module->l_name : "/proc/self/exe", path) ||
        strlen(path) >= AGENT_PATH_BYTES)
        return (uint64_t)AGENT_NO_MODULE << AGENT_MODULE_SHIFT;
    uint32_t number = 0;
    while (number < record->module_count && strcmp(record->modules[number].path, path) != 0)
        number++;
    if (number == AGENT_MOST_MODULES)
        return (uint64_t)AGENT_NO_MODULE << AGENT_MODULE_SHIFT;
    if (number == record->module_count) {
        memcpy(record->modules[number].path, path, strlen(path) + 1);
        __atomic_store_n(&record->module_count, number + 1, __ATOMIC_RELEASE);
    }
    return (uint64_t)number << AGENT_MODULE_SHIFT | ((uintptr_t)address - module->l_addr);
}

void tally_keep_stacks(Site *site, void *caller, const char *script_stack) {
    void *frames[OWN_FRAMES + AGENT_MOST_FRAMES];
    struct link_map *modules[OWN_FRAMES + AGENT_MOST_FRAMES] = {0};
    char suffix[32];
    int count = backtrace(frames, OWN_FRAMES + AGENT_MOST_FRAMES), first = 0;
    while (first < count && frames[first] != caller)
        first++;
    for (int i = first; i < count; i++) /* outside the lock, since it takes the loader's */
        dladdr1(frames[i], &(Dl_info){0}, (void **)&modules[i], RTLD_DL_LINKMAP);
    pthread_mutex_lock(&lock);
    uint32_t depth = 0;
    for (int i = first; i < count && depth < AGENT_MOST_FRAMES; i++)
        site->shared->frames[depth++] = encode(frames[i], modules[i]);
    __atomic_store_n(&site->shared->depth, depth, __ATOMIC_RELEASE);
    snprintf(suffix, sizeof suffix, HANDLES_SCRIPT_SUFFIX "%u", tally_number(site));
    int file = *script_stack ? tally_open_beside(suffix) : -1;
    if (file >= 0) {
        dprintf(file, "%s", script_stack);
        close(file);
    }
    pthread_mutex_unlock(&lock);
}
