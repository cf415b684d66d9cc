#include "orchestrator/scheduler/child.h"

#include "base/files.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/queue.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MILLISECONDS = 30000, LARGEST_ANSWER = 16 << 20 };
static const char SUPERVISOR[] = "LEAKLAB_SUPERVISOR";

struct Child {
    LIST_ENTRY(Child) link;
    pid_t pid;
    uv_timer_t timer;
    int answer; /* a file in memory, which a full disk leaves writable */
    bool is_stopping, is_overdue;
    ChildEnded *on_end;
    void *context;
};

/* Not libuv's processes: it copies the service for each child, and asks every child whether it is the one that ended.
 */
static LIST_HEAD(, Child) children;
static uv_signal_t *endings; /* while there are children */

static void free_owner(uv_handle_t *handle) {
    free(handle->data);
}

static void finish(Child *child, int status) {
    AUTO_FREE char *path = string_format("/proc/self/fd/%d", child->answer);
    AUTO_FREE char *ending = WIFSIGNALED(status) ? string_format("was killed by SIG%s", sigabbrev_np(WTERMSIG(status)))
                                                 : string_format("exited with code %d", WEXITSTATUS(status));
    AUTO_TEXT Text printed = {0};
    AUTO_JSON json_t *answer = NULL;
    Error *unread = file_read(path, LARGEST_ANSWER, &printed);
    error_free(unread ? unread : json_parse(text_string(&printed), printed.length, &answer));
    LIST_REMOVE(child, link);
    child->on_end(child->context, answer, ending);
    file_close_at(&child->answer);
    uv_close((uv_handle_t *)&child->timer, free_owner);
}

static void stop_listening_if_idle(void) {
    if (!LIST_EMPTY(&children))
        return;
    uv_close((uv_handle_t *)endings, free_owner);
    endings = NULL;
}

static void on_endings(uv_signal_t *handle, int number) {
    (void)handle, (void)number;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        Child *child = LIST_FIRST(&children);
        while (child && child->pid != pid)
            child = LIST_NEXT(child, link);
        if (child)
            finish(child, status);
    }
    stop_listening_if_idle();
}

static void listen_for_endings(uv_loop_t *loop) {
    if (endings)
        return;
    endings = memory_zeroed(1, sizeof *endings);
    uv_signal_init(loop, endings);
    endings->data = endings;
    uv_signal_start(endings, on_endings, SIGCHLD);
}

/* In a session of its own, so that a Ctrl-C reaches only the supervisor, which knows what it means. Returns an errno.
 */
static int spawn(char **arguments, int output, int errors, pid_t *pid) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(pid, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static void on_timer(uv_timer_t *timer) {
    Child *child = timer->data;
    if (child->is_stopping) {
        kill(child->pid, SIGKILL);
    } else {
        child->is_overdue = true;
        child_stop(child);
    }
}

Error *child_start(uv_loop_t *loop, const Strings *words, const char *log, double seconds, ChildEnded *on_end,
                   void *context, Child **out) {
    static char *program; /* found once, since after an upgrade the link names a deleted file */
    program = program ? program : realpath("/proc/self/exe", NULL);
    AUTO_FREE char **arguments = memory_zeroed(words->count + 2, sizeof *arguments),
                   *own_id = string_format("%d", getpid());
    arguments[0] = program ? program : "leaklab";
    memcpy(arguments + 1, words->items, words->count * sizeof *arguments);
    AUTO_CLOSE int log_file = log ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    int answer = memfd_create("answer", MFD_CLOEXEC);
    pid_t pid = 0;
    setenv(SUPERVISOR, own_id, true);
    listen_for_endings(loop);
    int failure = answer < 0 ? errno : spawn(arguments, answer, log_file >= 0 ? log_file : STDERR_FILENO, &pid);
    if (failure) {
        file_close_at(&answer);
        raise(SIGCHLD); /* so that the listening ends if there is no other child */
        return error_new(ERROR_FAILED, "cannot start %s: %s", arguments[0], strerror(failure));
    }
    Child *child = memory_zeroed(1, sizeof *child);
    *child = (Child){.pid = pid, .timer.data = child, .answer = answer, .on_end = on_end, .context = context};
    LIST_INSERT_HEAD(&children, child, link);
    uv_timer_init(loop, &child->timer);
    uv_update_time(loop);
    uv_timer_start(&child->timer, on_timer, (uint64_t)(MAX(0, seconds) * 1000), 0);
    *out = child;
    return NULL;
}

void child_stop(Child *child) {
    if (!child || child->is_stopping)
        return;
    child->is_stopping = true;
    kill(child->pid, SIGTERM);
    uv_timer_start(&child->timer, on_timer, GRACE_MILLISECONDS, 0);
}

bool child_is_overdue(const Child *child) {
    return child->is_overdue;
}

void child_follow_supervisor(void) {
    int64_t supervisor = 0;
    if (!getenv(SUPERVISOR) || !units_parse_integer(getenv(SUPERVISOR), &supervisor))
        return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != supervisor)
        raise(SIGTERM);
    unsetenv(SUPERVISOR);
    unsetenv("LEAKLAB_TOKEN"); /* a scenario's commands have no business with the API */
}
