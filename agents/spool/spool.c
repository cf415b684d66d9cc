#include "spool.h"

#include "protocol.h"
#include "settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Measuring the folder takes a call for each file, so their number is bounded too. */
enum {
    MOST_FILES = 10000,
    DAY_SECONDS = 86400,
    BLOCK_BYTES = 512,
    RECORD_BYTES = 4 << 20,
    YOUNG_RECORD_BYTES = 16 << 10,
    LOCK_TRIES = 100
};
static const double DEFAULT_BYTES = 4.0 * (1 << 30);

static int open_in(int folder, const char *name, int flags) {
    return (int)syscall(SYS_openat, folder, name, flags | O_CLOEXEC, 0600);
}

/* The program may change its directory later. */
static bool make_absolute(const char *setting, char path[PATH_MAX]) {
    size_t length = strlen(setting), room = PATH_MAX - 4 * SPOOL_NAME_BYTES;
    if (length == 0 || length >= room - 2 || (*setting != '/' && !getcwd(path, room - length - 1)))
        return false;
    memcpy(*setting == '/' ? path : stpcpy(path + strlen(path), "/"), setting, length + 1);
    return true;
}

static char *add_name(char *end, const char *name) {
    for (size_t i = 0; name[i] && i < SPOOL_NAME_BYTES; i++)
        *end++ = (char)(strchr("/@", name[i]) ? '_' : name[i]);
    *end = '\0';
    return end;
}

static bool is_chosen(double share) {
    uint32_t lot = 0;
    syscall(SYS_getrandom, &lot, sizeof lot, GRND_NONBLOCK);
    return lot < share * ((double)UINT32_MAX + 1);
}

bool spool_open(Spool *spool) {
    const char *app = *setting_text("LEAKLAB_APP") ? setting_text("LEAKLAB_APP") : program_invocation_short_name;
    double share = 1;
    spool->most_bytes = spool->daily_bytes = DEFAULT_BYTES;
    if (*setting_text(AGENT_FOLDER_VARIABLE) || !make_absolute(setting_text(SPOOL_VARIABLE), spool->root) ||
        !setting_number("LEAKLAB_SAMPLING", SETTING_SHARE, &share) ||
        !setting_number("LEAKLAB_SPOOL_SIZE", SETTING_BYTES, &spool->most_bytes) ||
        !setting_number("LEAKLAB_DAILY_CAP", SETTING_BYTES, &spool->daily_bytes) || !is_chosen(share))
        return false;
    char *end = add_name(stpcpy(stpcpy(spool->folder, spool->root), "/"), app);
    add_name(stpcpy(end, "@"), setting_text("LEAKLAB_VERSION"));
    mkdir(spool->root, 0700);
    mkdir(spool->folder, 0700);
    return access(spool->folder, W_OK) == 0 || setting_complain(spool->folder, "cannot be written");
}

typedef struct {
    double bytes;
    size_t files;
} Content;

/* Records are sparse, so blocks count. */
static void measure(int parent, const char *name, bool with_folders, Content *content) {
    _Alignas(struct dirent64) char entries[2048];
    int folder = open_in(parent, name, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return;
    for (long length;
         content->files < MOST_FILES && (length = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        const struct dirent64 *entry;
        for (long at = 0; at < length; at += entry->d_reclen) {
            struct stat status;
            entry = (const struct dirent64 *)(const void *)(entries + at);
            if (fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
                continue;
            content->bytes += S_ISREG(status.st_mode) ? (double)status.st_blocks * BLOCK_BYTES : 0;
            content->files++;
            if (with_folders && S_ISDIR(status.st_mode) && strchr(entry->d_name, '@'))
                measure(folder, entry->d_name, false, content);
        }
    }
    syscall(SYS_close, folder);
}

/* Shared by all processes, in the file "today". */
typedef struct {
    int64_t day, measured_at;
    double written;
    Content content;
} Ledger;

static int open_in_root(const Spool *spool, const char *name) {
    char path[PATH_MAX];
    stpcpy(stpcpy(path, spool->root), name);
    return open_in(AT_FDCWD, path, O_RDWR | O_CREAT | O_NOFOLLOW);
}

typedef struct {
    double needed;    /* must fit */
    double written;   /* for the daily cap */
    double stored;    /* until the folder is measured again */
    int64_t patience; /* seconds for which an earlier measurement will do */
} Entry;

static bool book(const Spool *spool, Entry entry) {
    Ledger ledger = {0};
    int64_t now = time(NULL);
    int file = open_in_root(spool, "/today");
    if (file < 0)
        return false;
    for (int tries = 0; flock(file, LOCK_EX | LOCK_NB) != 0 && tries < LOCK_TRIES; tries++)
        usleep(1000);
    if (pread(file, &ledger, sizeof ledger, 0) != sizeof ledger || ledger.day != now / DAY_SECONDS)
        ledger = (Ledger){now / DAY_SECONDS};
    if (now >= ledger.measured_at + entry.patience || now < ledger.measured_at) {
        ledger = (Ledger){ledger.day, now, ledger.written};
        measure(AT_FDCWD, spool->root, true, &ledger.content);
    }
    bool fits = ledger.content.files < MOST_FILES && ledger.content.bytes + entry.needed <= spool->most_bytes &&
                ledger.written + entry.needed <= spool->daily_bytes;
    ledger.written += entry.written;
    ledger.content.bytes += fits ? entry.stored : 0;
    ledger.content.files += fits && entry.stored > 0;
    bool is_noted = pwrite(file, &ledger, sizeof ledger, 0) == sizeof ledger;
    flock(file, LOCK_UN); /* a fork may have copied the descriptor */
    syscall(SYS_close, file);
    return fits && is_noted;
}

bool spool_has_room(const Spool *spool, double bytes) {
    return book(spool, (Entry){bytes});
}

bool spool_charge(const Spool *spool, double bytes) {
    return book(spool, (Entry){.written = bytes});
}

int spool_lock_dumps(const Spool *spool) {
    int file = open_in_root(spool, "/dump.lock");
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0)
        return file;
    syscall(SYS_close, file);
    return -1;
}

static Spool records;

bool spool_find_record_folder(char folder[PATH_MAX]) {
    return make_absolute(setting_text(AGENT_FOLDER_VARIABLE), folder) ||
           (spool_open(&records) && make_absolute(records.folder, folder));
}

/* A script starts many commands in a second, and measuring for each would slow it. */
bool spool_admits_record(void) {
    return !*records.folder || book(&records, (Entry){RECORD_BYTES, .stored = YOUNG_RECORD_BYTES, .patience = 10});
}
