#undef _FILE_OFFSET_BITS /* so that each name below is the symbol that is called */
#include "check.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <unistd.h>

#define CHANGES(count, statement) EXPECT(SITE_DESCRIPTOR, count, 0, statement)
#define OPENS(call) \
    CHANGES(1, number = (call)); \
    CHANGES(-1, close(number))
#define OPENS_TWO(call) \
    CHANGES(2, call); \
    CHANGES(-2, close(ends[0]); close(ends[1]))
#define OPENS_STREAM(call, closer) \
    CHANGES(1, stream = (call)); \
    CHANGES(-1, closer(stream))

int checked_open(const char *, int) __asm__("__open_2");
int checked_open64(const char *, int) __asm__("__open64_2");
int checked_openat(int, const char *, int) __asm__("__openat_2");
int checked_openat64(int, const char *, int) __asm__("__openat64_2");

static int number, ends[2];
static FILE *stream;

static char *pattern(void) {
    static char text[7];
    return memcpy(text, "XXXXXX", sizeof text);
}

static void check_files(void) {
    struct stat status;
    OPENS(open("file", O_CREAT | O_WRONLY, 0500));
    REQUIRE(stat("file", &status) == 0 && (status.st_mode & 0777) == 0500 && unlink("file") == 0);
    OPENS(creat("file", 0600));
    OPENS(creat64("file", 0600));
    OPENS(open64("file", O_RDONLY));
    OPENS(openat(AT_FDCWD, "file", O_RDONLY));
    OPENS(openat64(AT_FDCWD, "file", O_RDONLY));
    OPENS(checked_open("file", O_RDONLY));
    OPENS(checked_open64("file", O_RDONLY));
    OPENS(checked_openat(AT_FDCWD, "file", O_RDONLY));
    OPENS(checked_openat64(AT_FDCWD, "file", O_RDONLY));
    OPENS(mkstemp(pattern()));
    OPENS(mkstemp64(pattern()));
    OPENS(mkostemp(pattern(), O_CLOEXEC));
    OPENS(mkostemp64(pattern(), O_CLOEXEC));
    OPENS(mkstemps(pattern(), 0));
    OPENS(mkstemps64(pattern(), 0));
    OPENS(mkostemps(pattern(), 0, O_CLOEXEC));
    OPENS(mkostemps64(pattern(), 0, O_CLOEXEC));
    CHANGES(0, REQUIRE(open("missing", O_RDONLY) == -1 && errno == ENOENT));
    CHANGES(0, REQUIRE(close(900) == -1 && errno == EBADF));
}

static void check_streams(void) {
    OPENS_STREAM(fopen("file", "r"), fclose);
    OPENS_STREAM(fopen64("file", "r"), fclose);
    OPENS_STREAM(tmpfile(), fclose);
    OPENS_STREAM(tmpfile64(), fclose);
    OPENS_STREAM(setmntent("file", "r"), endmntent);
    OPENS_STREAM(popen("", "r"), pclose); /* NOLINT(cert-env33-c) */
    OPENS_STREAM(fdopen(open("file", O_RDONLY), "r"), fclose);
    CHANGES(1, stream = fopen("file", "r"));
    CHANGES(0, stream = freopen("file", "w", stream));
    CHANGES(-1, stream = freopen64("missing", "r", stream));
    errno = EDOM;
    CHANGES(0, fclose(fmemopen(pattern(), 6, "r")));
    REQUIRE(errno == EDOM);
    DIR *folder;
    CHANGES(1, folder = opendir("."));
    CHANGES(-1, closedir(folder));
}

static void check_kernel_objects(void) {
    sigset_t none;
    sigemptyset(&none);
    OPENS(eventfd(0, 0));
    OPENS(epoll_create(1));
    OPENS(epoll_create1(0));
    OPENS(timerfd_create(CLOCK_MONOTONIC, 0));
    OPENS(inotify_init());
    OPENS(inotify_init1(0));
    OPENS(memfd_create("name", 0));
    OPENS(posix_openpt(O_RDWR | O_NOCTTY));
    OPENS_TWO(openpty(&ends[0], &ends[1], NULL, NULL, NULL));
    OPENS_TWO(pipe(ends));
    OPENS_TWO(pipe2(ends, O_CLOEXEC));
    OPENS(signalfd(-1, &none, 0));
}

static void check_sockets(void) {
    struct sockaddr_un named = {AF_UNIX, "socket"};
    const struct sockaddr *address = (const void *)&named;
    int listener;
    CHANGES(1, listener = socket(AF_UNIX, SOCK_STREAM, 0));
    REQUIRE(bind(listener, address, sizeof named) == 0 && listen(listener, 2) == 0);
    for (int client = 0; client < 2; client++)
        REQUIRE(connect(socket(AF_UNIX, SOCK_STREAM, 0), address, sizeof named) == 0);
    OPENS(accept(listener, NULL, NULL));
    OPENS(accept4(listener, NULL, NULL, SOCK_CLOEXEC));

    CHANGES(2, socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof ends)] = {0};
    struct iovec data = {pattern(), 1};
    struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    struct cmsghdr part = {CMSG_LEN(sizeof ends), SOL_SOCKET, SCM_RIGHTS};
    memcpy(control, &part, sizeof part);
    memcpy(control + CMSG_LEN(0), ends, sizeof ends);
    REQUIRE(sendmsg(ends[0], &message, 0) == 1);
    CHANGES(2, REQUIRE(recvmsg(ends[1], &message, 0) == 1));
}

static void check_numbers(void) {
    OPENS(dup(1));
    OPENS(fcntl(1, F_DUPFD, 100));
    OPENS(fcntl64(1, F_DUPFD_CLOEXEC, 100));
    REQUIRE(number == 100);
    CHANGES(0, fcntl(1, F_GETFL));
    CHANGES(0, dup2(1, 1));
    CHANGES(1, dup2(1, 200));
    CHANGES(0, dup3(1, 200, 0));
    CHANGES(3, dup2(1, 201); dup2(1, 202); dup2(1, 203));
    CHANGES(0, close_range(200, 203, CLOSE_RANGE_CLOEXEC));
    CHANGES(-2, close_range(201, 202, 0));
    CHANGES(-2, closefrom(200));

    CHANGES(1, number = dup(1));
    syscall(SYS_close, number);
    CHANGES(0, REQUIRE(dup(1) == number));
}

void check_descriptors(void) {
    check_files();
    check_streams();
    check_kernel_objects();
    check_sockets();
    check_numbers();
}
