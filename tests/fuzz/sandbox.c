#include "sandbox.h"

#include "base/process.h"
#include "targets.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LARGEST_FILE = 64 << 20 };

static char *folder;
static const char *proc_text;
static size_t proc_length;

Error *real_file_read(const char *path, size_t limit, Text *out) __asm__("__real_file_read");
Error *read_inside(const char *path, size_t limit, Text *out) __asm__("__wrap_file_read");
Error *start_nothing(const Command *command, Process **out) __asm__("__wrap_process_start");
Error *wait_not(double seconds) __asm__("__wrap_wait_seconds");
int claim_one_core(pid_t process, size_t size, cpu_set_t *cores) __asm__("__wrap_sched_getaffinity");

void sandbox_stand_in_for_proc(const char *text, size_t length) {
    proc_text = text;
    proc_length = length;
}

Error *read_inside(const char *path, size_t limit, Text *out) {
    if (proc_text && string_starts(path, "/proc/")) {
        text_add_bytes(out, proc_text, proc_length);
        return NULL;
    }
    AUTO_FREE char *real = realpath(path, NULL);
    return real && path_inside(real, folder) ? real_file_read(path, limit, out)
                                             : error_new(ERROR_INPUT, "%s is not in the scratch folder", path);
}

Error *sandbox_read_outside(const char *path, Text *out) {
    return real_file_read(path, LARGEST_FILE, out);
}

Error *start_nothing(const Command *command, Process **out) {
    (void)command, (void)out;
    return error_new(ERROR_FAILED, "a fuzz target starts no program");
}

Error *wait_not(double seconds) {
    (void)seconds;
    return NULL;
}

static void leave(void) {
    folder_remove(folder);
}

/* The readers then start no threads, so that an input always takes the same path. Pinned fuzzers could share a core. */
int claim_one_core(pid_t process, size_t size, cpu_set_t *cores) {
    (void)process;
    CPU_ZERO_S(size, cores);
    CPU_SET_S(0, size, cores);
    return 0;
}

void sandbox_enter(void) {
    AUTO_FREE char *made = NULL;
    require(succeeds(folder_scratch(&made)) && chdir(made) == 0, "there is a scratch folder");
    folder = path_absolute(".");
    atexit(leave);
    setenv("TMPDIR", folder, true);
    setenv("TZDIR", folder, true);
    sandbox_write("Berlin", "TZif", strlen("TZif"));
    signal(SIGXFSZ, SIG_IGN); /* what unpacks without end meets a full disk */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
}

const char *sandbox_write(const char *name, const void *bytes, size_t length) {
    unlink(name); /* ext4 flushes a file that is emptied and written again */
    AUTO_CLOSE int fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    require(succeeds(file_write_all(fd, bytes, length)), "the scratch folder can be written");
    return name;
}
