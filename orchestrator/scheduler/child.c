#include "orchestrator/scheduler/child.h"

#include "base/files.h"
#include "base/units.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { GRACE_MILLISECONDS = 30000, LARGEST_ANSWER = 16 << 20 };
static const char SUPERVISOR[] = "LEAKLAB_SUPERVISOR";

struct Child {
    uv_process_t process;
    uv_timer_t timer;
    int answer; /* a file in memory, which a full disk leaves writable */
    int open_handles;
    bool is_stopping, is_overdue;
    ChildEnded *on_end;
    void *context;
};

static void on_closed(uv_handle_t *handle) {
    Child *child = handle->data;
    if (--child->open_handles == 0)
        free(child);
}

static void dispose(Child *child) {
    file_close_at(&child->answer);
    uv_close((uv_handle_t *)&child->process, on_closed);
    uv_close((uv_handle_t *)&child->timer, on_closed);
}

static void on_exited(uv_process_t *process, int64_t code, int signal_number) {
    Child *child = process->data;
    AUTO_FREE char *path = string_format("/proc/self/fd/%d", child->answer);
    AUTO_FREE char *ending = signal_number ? string_format("was killed by SIG%s", sigabbrev_np(signal_number))
                                           : string_format("exited with code %d", (int)code);
    AUTO_TEXT Text printed = {0};
    AUTO_JSON json_t *answer = NULL;
    Error *unread = file_read(path, LARGEST_ANSWER, &printed);
    error_free(unread ? unread : json_parse(text_string(&printed), printed.length, &answer));
    child->on_end(child->context, answer, ending);
    dispose(child);
}

static void on_timer(uv_timer_t *timer) {
    Child *child = timer->data;
    if (child->is_stopping) {
        uv_process_kill(&child->process, SIGKILL);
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
    Child *child = memory_zeroed(1, sizeof *child);
    *child = (Child){.process.data = child,
                     .timer.data = child,
                     .answer = memfd_create("answer", MFD_CLOEXEC),
                     .open_handles = 2,
                     .on_end = on_end,
                     .context = context};
    uv_stdio_container_t streams[] = {{UV_IGNORE},
                                      {UV_INHERIT_FD, .data.fd = child->answer},
                                      {UV_INHERIT_FD, .data.fd = log_file >= 0 ? log_file : STDERR_FILENO}};
    setenv(SUPERVISOR, own_id, true);
    uv_timer_init(loop, &child->timer);
    /* Detached, so that a Ctrl-C reaches only the supervisor, which knows what it means. */
    int failure = uv_spawn(loop, &child->process,
                           &(uv_process_options_t){on_exited, arguments[0], arguments, .flags = UV_PROCESS_DETACHED,
                                                   .stdio_count = COUNT_OF(streams), .stdio = streams});
    if (failure) {
        dispose(child);
        return error_new(ERROR_FAILED, "cannot start %s: %s", arguments[0], uv_strerror(failure));
    }
    uv_update_time(loop);
    uv_timer_start(&child->timer, on_timer, (uint64_t)(MAX(0, seconds) * 1000), 0);
    *out = child;
    return NULL;
}

void child_stop(Child *child) {
    if (!child || child->is_stopping)
        return;
    child->is_stopping = true;
    uv_process_kill(&child->process, SIGTERM);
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
