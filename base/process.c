#include "base/process.h"

#include "base/files.h"
#include "base/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNREAD_LIMIT = 16 << 20, RECENT_LIMIT = 128 << 10, SHOWN_LIMIT = 4000, BLOCK = 64 << 10 };

struct Process {
    pid_t keeper;
    int input, output, control;
    Text unread, recent, heard;
    size_t consumed, searched; /* offsets into `unread` */
    void (*listener)(void *context, const char *line);
    void *context;
    Text line; /* as much as has come of it */
    char *ending;
    bool succeeded;
};

static void unwatch_and_close(int *fd) {
    waiting_unwatch(*fd);
    file_close_at(fd);
}

static void tell_lines(Process *process, const char *bytes, const char *end) {
    while (bytes < end) {
        const char *line_break = memchr(bytes, '\n', (size_t)(end - bytes)), *stop = line_break ? line_break : end;
        text_add_bytes(&process->line, bytes, MIN((size_t)(stop - bytes), BLOCK - process->line.length));
        if (!line_break)
            return;
        process->listener(process->context, text_string(&process->line));
        text_cut(&process->line, 0);
        bytes = line_break + 1;
    }
}

void process_listen(Process *process, void (*listener)(void *context, const char *line), void *context) {
    process->listener = listener;
    process->context = context;
}

static void keep_output(Process *process, char *bytes, size_t length) {
    for (char *nul = bytes; (nul = memchr(nul, '\0', length - (size_t)(nul - bytes)));)
        *nul = ' ';
    if (process->listener)
        tell_lines(process, bytes, bytes + length);
    text_add_bytes(&process->unread, bytes, length);
    text_add_bytes(&process->recent, bytes, length);
    if (process->recent.length > RECENT_LIMIT)
        text_drop_front(&process->recent, process->recent.length - RECENT_LIMIT / 2);
    if (process->unread.length > UNREAD_LIMIT)
        process->consumed = MAX(process->consumed, UNREAD_LIMIT / 2);
    if (process->consumed > process->unread.length / 3) {
        text_drop_front(&process->unread, process->consumed);
        process->searched -= MIN(process->searched, process->consumed);
        process->consumed = 0;
    }
}

static void on_output(void *context) {
    Process *process = context;
    char block[BLOCK];
    ssize_t got = read(process->output, block, sizeof block);
    if (got > 0)
        keep_output(process, block, (size_t)got);
    else if (got == 0)
        unwatch_and_close(&process->output);
}

static char *describe_status(int status) {
    if (WIFEXITED(status))
        return string_format("exited with code %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return name ? string_format("was killed by SIG%s", name)
                : string_format("was killed by signal %d", WTERMSIG(status));
}

static void on_control(void *context) {
    Process *process = context;
    int status;
    if (process->output >= 0)
        on_output(process); /* the last words belong with the ending */
    if (read(process->control, &status, sizeof status) == sizeof status) {
        string_replace(&process->ending, describe_status(status));
        process->succeeded = status == 0;
        return;
    }
    unwatch_and_close(&process->control);
    if (!process->ending)
        process->ending = string_copy("was killed");
}

static Error *await_start(const Process *process, const Command *command) {
    enum { START_MILLISECONDS = 30000 };
    int cause = ETIMEDOUT, ready;
    do
        ready = poll(&(struct pollfd){process->control, POLLIN, 0}, 1, START_MILLISECONDS);
    while (ready < 0 && errno == EINTR);
    if (ready > 0 && read(process->control, &cause, sizeof cause) == sizeof cause && cause == 0)
        return NULL;
    errno = abs(cause);
    return cause < 0 ? error_system(ERROR_FAILED, "cannot enter %s", command->folder)
                     : error_system(ERROR_FAILED, "cannot start %s", command->arguments[0]);
}

Error *process_start(const Command *command, Process **out) {
    int input[2] = {-1, -1}, output[2] = {-1, -1}, control[2] = {-1, -1};
    bool connected = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
                     socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) == 0;
    pid_t keeper = connected ? fork() : -1;
    if (keeper == 0)
        keeper_run(command, input[0], output[1], control[1]);
    Error *error = keeper < 0 ? error_system(ERROR_FAILED, "cannot start %s", command->arguments[0]) : NULL;
    file_close_at(&input[0]);
    file_close_at(&output[1]);
    file_close_at(&control[1]);

    Process *process = memory_zeroed(1, sizeof *process);
    *process = (Process){.keeper = keeper, .input = input[1], .output = output[0], .control = control[0]};
    if (error || (error = await_start(process, command))) {
        process_stop(process);
        return error;
    }
    fcntl(process->input, F_SETFL, O_NONBLOCK);
    fcntl(process->output, F_SETFL, O_NONBLOCK);
    waiting_watch(process->output, on_output, process);
    waiting_watch(process->control, on_control, process);
    *out = process;
    return NULL;
}

void process_stop(Process *process) {
    if (!process)
        return;
    process_close_input(process);
    shutdown(process->control, SHUT_WR);
    for (Deadline deadline = deadline_in(15); process->control >= 0 && !deadline_passed(deadline);) {
        struct pollfd fds[] = {{process->control, POLLIN, 0}, {process->output, POLLIN, 0}};
        poll(fds, COUNT_OF(fds), 100);
        if (fds[0].revents)
            on_control(process);
        else if (fds[1].revents)
            on_output(process);
    }
    if (process->keeper > 0)
        waitpid(process->keeper, NULL, process->control < 0 ? 0 : WNOHANG);
    unwatch_and_close(&process->output);
    unwatch_and_close(&process->control);
    text_free(&process->unread);
    text_free(&process->recent);
    text_free(&process->heard);
    text_free(&process->line);
    free(process->ending);
    free(process);
}

Error *process_send(Process *process, const char *text, Deadline deadline) {
    for (size_t left = strlen(text); left;) {
        ssize_t written = write(process->input, text, left);
        if (written >= 0) {
            text += written;
            left -= (size_t)written;
        } else if (errno == EAGAIN) {
            TRY(wait_for_fd(process->input, POLLOUT, deadline, "room in its input"));
        } else {
            return error_new(ERROR_FAILED, "the program has closed its input");
        }
    }
    return NULL;
}

Error *process_await_reading(Process *process, Deadline deadline) {
    for (int unread; ioctl(process->input, FIONREAD, &unread) == 0 && unread > 0;) {
        if (deadline_passed(deadline))
            return error_new(ERROR_TIMEOUT, "the program does not read its input: %d bytes are still waiting", unread);
        TRY(wait_briefly(NULL, 0, deadline));
    }
    return NULL;
}

void process_close_input(Process *process) {
    file_close_at(&process->input);
}

static bool consume_through(Process *process, const char *wanted) {
    const char *start = text_string(&process->unread);
    const char *match = strstr(start + MAX(process->consumed, process->searched), wanted);
    if (!match) {
        process->searched = process->unread.length - MIN(process->unread.length, strlen(wanted));
        return false;
    }
    const char *end = strchrnul(match + strlen(wanted) - string_ends(wanted, "\n"), '\n');
    text_cut(&process->heard, 0);
    text_add_bytes(&process->heard, match, (size_t)(end - match));
    process->consumed = (size_t)(end - start) + (*end == '\n');
    return true;
}

Error *process_expect(Process *process, const char *wanted, Deadline deadline) {
    process->searched = 0;
    while (!consume_through(process, wanted)) {
        if (process->output < 0)
            return error_new(ERROR_FAILED, "the output ended before a line with \"%s\"", wanted);
        if (deadline_passed(deadline)) {
            AUTO_FREE char *awaited = string_format("line with \"%s\"", wanted);
            return deadline_error(deadline, awaited);
        }
        Error *error = wait_briefly(NULL, 0, deadline);
        if (error)
            return error;
    }
    return NULL;
}

Error *process_finish(Process *process, Deadline deadline) {
    while (!process->ending) {
        if (deadline_passed(deadline))
            return deadline_error(deadline, "end of the command");
        TRY(wait_briefly(NULL, 0, deadline));
    }
    return process->succeeded ? NULL : error_new(ERROR_FAILED, "the command %s", process->ending);
}

bool process_gone(const Process *process) {
    return process->control < 0;
}

const char *process_ending(const Process *process) {
    return process->ending;
}

void process_members(const Process *process, Pids *out) {
    procfs_descendants(process->keeper, out);
}

const char *process_unread(const Process *process) {
    return text_string(&process->unread) + process->consumed;
}

const char *process_heard(const Process *process) {
    return text_string(&process->heard);
}

bool process_said(const Process *process, const char *text) {
    return strstr(text_string(&process->recent), text) != NULL;
}

char *process_last_lines(const Process *process, int count) {
    AUTO_FREE char *all = string_copy(text_string(&process->recent));
    secrets_redact_log(&all); /* before cutting, so that no half of a secret is left */
    const char *end = all + strlen(all);
    while (end > all && end[-1] == '\n')
        end--;
    const char *start = end;
    while (start > all && end - start < SHOWN_LIMIT && (start[-1] != '\n' || --count > 0))
        start--;
    return string_copy_bytes(start, (size_t)(end - start));
}
