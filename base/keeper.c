#include "base/keeper.h"

#include "base/procfs.h"
#include "base/waiting.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL_FD = 3, CANNOT_START = 127 };
static const double GRACE_SECONDS = 3, KILL_SECONDS = 10;

static void report(int fd, int value) {
    if (write(fd, &value, sizeof value) < 0)
        return; /* nobody is listening any more */
}

static _Noreturn void become_command(const Command *command, int failure_fd) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (command->folder && chdir(command->folder) != 0) {
        report(failure_fd, -errno);
        _exit(CANNOT_START);
    }
    for (char *const *setting = command->environment; setting && *setting; setting++)
        putenv(*setting);
    execvp(command->arguments[0], command->arguments);
    report(failure_fd, errno);
    _exit(CANNOT_START);
}

static pid_t start_command(const Command *command) {
    int failure[2], cause = 0;
    pid_t pid = pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        report(CONTROL_FD, errno);
        _exit(CANNOT_START);
    }
    if (pid == 0)
        become_command(command, failure[1]);
    close(failure[1]);
    if (read(failure[0], &cause, sizeof cause) < 0)
        cause = errno;
    close(failure[0]);
    report(CONTROL_FD, cause);
    return pid;
}

static void reap(pid_t command, int child_events) {
    struct signalfd_siginfo event;
    while (read(child_events, &event, sizeof event) > 0)
        continue;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        if (pid == command)
            report(CONTROL_FD, status);
    if (pid < 0)
        _exit(0);
}

static void signal_descendants(int number) {
    Pids pids = {0};
    procfs_descendants(getpid(), &pids);
    vector_each (pid, &pids)
        kill(*pid, number);
    vector_free(&pids);
}

static _Noreturn void end_everything(pid_t command, int child_events) {
    signal_descendants(SIGTERM);
    for (double start = clock_seconds(); clock_seconds() < start + KILL_SECONDS;) {
        reap(command, child_events);
        if (clock_seconds() > start + GRACE_SECONDS)
            signal_descendants(SIGKILL);
        poll(&(struct pollfd){child_events, POLLIN, 0}, 1, 50);
    }
    _exit(1);
}

static void keep_only(int input, int output, int control) {
    int spare[] = {fcntl(input, F_DUPFD, 10), fcntl(output, F_DUPFD, 10), fcntl(control, F_DUPFD, 10)};
    dup2(spare[0], STDIN_FILENO);
    dup2(spare[1], STDOUT_FILENO);
    dup2(spare[1], STDERR_FILENO);
    dup3(spare[2], CONTROL_FD, O_CLOEXEC);
    closefrom(CONTROL_FD + 1);
}

void keeper_run(const Command *command, int input, int output, int control) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    keep_only(input, output, control);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "target-keeper");

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    int child_events = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    pid_t pid = start_command(command);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    for (;;) {
        struct pollfd fds[] = {{CONTROL_FD, POLLIN, 0}, {child_events, POLLIN, 0}};
        poll(fds, COUNT_OF(fds), 1000);
        reap(pid, child_events);
        if (fds[0].revents)
            end_everything(pid, child_events);
    }
}
