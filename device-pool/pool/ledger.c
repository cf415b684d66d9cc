#include "device-pool/pool/ledger.h"

#include "base/escape.h"
#include "base/files.h"
#include "base/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_RECORD = 16 << 10, LONGEST_NAME = 200, LOCK_ATTEMPTS = 5000 };

typedef struct {
    int fd;
    json_t *record;
} Page;

/* A service often has a /tmp of its own, but shares /run/lock. Every user must choose alike. */
char *ledger_folder(void) {
    const char *chosen = getenv("LEAKLAB_POOL");
    struct stat status;
    if (chosen && *chosen)
        return string_copy(chosen);
    return string_format("%s/leaklab-pool",
                         stat("/run/lock", &status) == 0 && (status.st_mode & S_IWOTH) ? "/run/lock" : "/tmp");
}

static void page_close(Page *page) {
    file_close_at(&page->fd);
    json_decref(page->record);
}

/* In a shared folder, Linux refuses O_CREAT on another user's file, and a link could lead anywhere. */
static Error *open_shared(const char *key, int *fd) {
    AUTO_FREE char *folder = ledger_folder();
    AUTO_TEXT Text name = {0};
    escape_url(&name, key);
    AUTO_FREE char *path =
        string_format("%s/%s.json", folder, name.data + name.length - MIN(name.length, LONGEST_NAME));
    struct stat status;
    mode_t mask = umask(0);
    mkdir(folder, 01777);
    *fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    umask(mask);
    if (*fd < 0 && errno == EEXIST)
        *fd = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (*fd < 0 || fstat(*fd, &status) != 0)
        return error_system(ERROR_FAILED, "cannot keep leases in %s", path);
    return S_ISREG(status.st_mode) && status.st_nlink == 1 ? NULL
                                                           : error_new(ERROR_FAILED, "%s is no plain file", path);
}

/* It runs inside the pulse, so it sleeps rather than waits. */
static Error *page_open(const char *key, Page *page) {
    char bytes[LARGEST_RECORD];
    TRY(open_shared(key, &page->fd));
    for (int attempt = 0; flock(page->fd, LOCK_EX | LOCK_NB) != 0; attempt++) {
        if (attempt == LOCK_ATTEMPTS)
            return error_new(ERROR_FAILED, "another process keeps the record of %s locked", key);
        usleep(1000);
    }
    ssize_t length = read(page->fd, bytes, sizeof bytes);
    page->record = json_loadb(bytes, (size_t)MAX(0, length), JSON_DISABLE_EOF_CHECK, NULL);
    if (!json_is_object(page->record)) {
        json_decref(page->record);
        page->record = json_object();
    }
    return NULL;
}

static Error *page_save(const Page *page) {
    AUTO_FREE char *text = json_spell(page->record);
    ssize_t length = (ssize_t)strlen(text);
    return pwrite(page->fd, text, (size_t)length, 0) == length && ftruncate(page->fd, length) == 0
               ? NULL
               : error_system(ERROR_FAILED, "cannot write a lease");
}

/* A process of another container cannot be seen, so only the expiry ends its lease. */
static bool is_near(const json_t *lease) {
    AUTO_FREE char *space = procfs_link(getpid(), "ns/pid");
    return string_equal(space ? space : "", json_get_text(lease, "space"));
}

static bool is_alive(const json_t *lease) {
    if (!(json_get_number(lease, "expires") > clock_epoch()))
        return false;
    pid_t pid = (pid_t)json_integer_value(json_object_get(lease, "pid"));
    uint64_t started = procfs_start_time(pid);
    return !is_near(lease) || (double)started == json_get_number(lease, "started") ||
           (!started && pid > 0 && kill(pid, 0) != 0 && errno == EPERM);
}

static bool is_ours(const json_t *lease) {
    return json_get_number(lease, "pid") == getpid() && is_near(lease);
}

Error *ledger_read(const char *key, json_t **record) {
    CLEANUP(page_close) Page page = {-1};
    TRY(page_open(key, &page));
    if (!is_alive(json_object_get(page.record, "lease")))
        json_object_del(page.record, "lease");
    *record = json_incref(page.record);
    return NULL;
}

Error *ledger_set(const char *key, const char *field, json_t *value) {
    CLEANUP(page_close) Page page = {-1};
    AUTO_JSON json_t *owned = value;
    TRY(page_open(key, &page));
    if (owned)
        json_object_set(page.record, field, owned);
    else
        json_object_del(page.record, field);
    return page_save(&page);
}

Error *lease_take(const char *key, const char *purpose, double seconds, bool *taken) {
    CLEANUP(page_close) Page page = {-1};
    AUTO_FREE char *space = procfs_link(getpid(), "ns/pid"), *brief = string_format("%.*s", LONGEST_NAME, purpose);
    const struct passwd *user = getpwuid(getuid());
    *taken = false;
    TRY(page_open(key, &page));
    if (is_alive(json_object_get(page.record, "lease")))
        return NULL;
    json_object_set_new(page.record, "lease",
                        json_pack("{s:i, s:I, s:s, s:o, s:o, s:f}", "pid", getpid(), "started",
                                  (json_int_t)procfs_start_time(getpid()), "space", space ? space : "", "user",
                                  json_text(user ? user->pw_name : "someone"), "purpose", json_text(brief), "expires",
                                  clock_epoch() + seconds));
    TRY(page_save(&page));
    *taken = true;
    return NULL;
}

Error *lease_renew(const char *key, double seconds) {
    CLEANUP(page_close) Page page = {-1};
    TRY(page_open(key, &page));
    json_t *lease = json_object_get(page.record, "lease");
    if (!is_ours(lease))
        return error_new(ERROR_FAILED, "the lease on %s expired, and another process took it", key);
    json_object_set_new(lease, "expires", json_real(clock_epoch() + seconds));
    return page_save(&page);
}

void lease_release(const char *key) {
    CLEANUP(page_close) Page page = {-1};
    AUTO_ERROR Error *error = page_open(key, &page);
    if (!error && is_ours(json_object_get(page.record, "lease")) && json_object_del(page.record, "lease") == 0)
        error_free(page_save(&page));
}

char *lease_holder(const json_t *record) {
    const json_t *lease = json_object_get(record, "lease");
    AUTO_FREE char *user = json_require_text(lease, "user"), *purpose = json_require_text(lease, "purpose");
    return lease ? string_format("%s (process %.0f) for %s", user, json_get_number(lease, "pid"), purpose) : NULL;
}
