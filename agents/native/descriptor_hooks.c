/* Every function of libc that hands out a descriptor or closes one. */
#include "descriptors.h"
#include "hook.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define OPENS_AS(symbol, name, arguments, ...) \
    HOOK_SYMBOL(symbol, int, name, __VA_ARGS__) { \
        return descriptors_opened(NEXT(name) arguments, &CALLER); \
    }
#define OPENS(name, arguments, ...) OPENS_AS(#name, name, arguments, __VA_ARGS__)

OPENS_AS("__open_2", checked_open, (path, flags), const char *path, int flags)
OPENS_AS("__open64_2", checked_open64, (path, flags), const char *path, int flags)
OPENS_AS("__openat_2", checked_openat, (folder, path, flags), int folder, const char *path, int flags)
OPENS_AS("__openat64_2", checked_openat64, (folder, path, flags), int folder, const char *path, int flags)
OPENS(creat, (path, mode), const char *path, mode_t mode)
OPENS(creat64, (path, mode), const char *path, mode_t mode)
OPENS(open_by_handle_at, (mount, handle, flags), int mount, void *handle, int flags)
OPENS(mkstemp, (pattern), char *pattern)
OPENS(mkstemp64, (pattern), char *pattern)
OPENS(mkostemp, (pattern, flags), char *pattern, int flags)
OPENS(mkostemp64, (pattern, flags), char *pattern, int flags)
OPENS(mkstemps, (pattern, suffix), char *pattern, int suffix)
OPENS(mkstemps64, (pattern, suffix), char *pattern, int suffix)
OPENS(mkostemps, (pattern, suffix, flags), char *pattern, int suffix, int flags)
OPENS(mkostemps64, (pattern, suffix, flags), char *pattern, int suffix, int flags)
OPENS(memfd_create, (name, flags), const char *name, unsigned flags)
OPENS(shm_open, (name, flags, mode), const char *name, int flags, mode_t mode)
OPENS(posix_openpt, (flags), int flags)
OPENS(getpt, (), void)
OPENS(socket, (domain, type, protocol), int domain, int type, int protocol)
OPENS(accept, (listener, address, length), int listener, void *address, socklen_t *length)
OPENS(accept4, (listener, address, length, flags), int listener, void *address, socklen_t *length, int flags)
OPENS(dup, (old), int old)
OPENS(dup3, (old, number, flags), int old, int number, int flags)
OPENS(eventfd, (value, flags), unsigned value, int flags)
OPENS(epoll_create, (size), int size)
OPENS(epoll_create1, (flags), int flags)
OPENS(timerfd_create, (clock, flags), int clock, int flags)
OPENS(inotify_init, (), void)
OPENS(inotify_init1, (flags), int flags)
OPENS(fanotify_init, (flags, file_flags), unsigned flags, unsigned file_flags)
OPENS(pidfd_open, (pid, flags), pid_t pid, unsigned flags)
OPENS(pidfd_getfd, (owner, number, flags), int owner, int number, unsigned flags)

#define OPENS_WITH_MODE(name, arguments, ...) \
    HOOK(int, name, __VA_ARGS__, int flags, ...) { \
        va_list rest; \
        va_start(rest, flags); \
        mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0; \
        va_end(rest); \
        return descriptors_opened(NEXT(name) arguments, &CALLER); \
    }

OPENS_WITH_MODE(open, (path, flags, mode), const char *path)
OPENS_WITH_MODE(open64, (path, flags, mode), const char *path)
OPENS_WITH_MODE(openat, (folder, path, flags, mode), int folder, const char *path)
OPENS_WITH_MODE(openat64, (folder, path, flags, mode), int folder, const char *path)

/* As in libc, the argument is taken as a pointer whatever the command. */
#define CONTROLS(name) \
    HOOK(int, name, int descriptor, int command, ...) { \
        va_list rest; \
        va_start(rest, command); \
        void *argument = va_arg(rest, void *); \
        va_end(rest); \
        int result = NEXT(name)(descriptor, command, argument); \
        return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? descriptors_opened(result, &CALLER) : result; \
    }

CONTROLS(fcntl)
CONTROLS(fcntl64)

HOOK(int, dup2, int old, int number) {
    int result = NEXT(dup2)(old, number);
    return old == number ? result : descriptors_opened(result, &CALLER);
}

HOOK(int, signalfd, int existing, const sigset_t *signals, int flags) {
    int result = NEXT(signalfd)(existing, signals, flags);
    return existing == -1 ? descriptors_opened(result, &CALLER) : result;
}

#define OPENS_TWO(name, arguments, first, second, ...) \
    HOOK(int, name, __VA_ARGS__) { \
        int result = NEXT(name) arguments; \
        if (result == 0) { \
            descriptors_opened(first, &CALLER); \
            descriptors_opened(second, &CALLER); \
        } \
        return result; \
    }

OPENS_TWO(pipe, (ends), ends[0], ends[1], int *ends)
OPENS_TWO(pipe2, (ends, flags), ends[0], ends[1], int *ends, int flags)
OPENS_TWO(socketpair, (domain, type, protocol, ends), ends[0], ends[1], int domain, int type, int protocol, int *ends)
OPENS_TWO(openpty, (master, slave, name, modes, size), *master, *slave, int *master, int *slave, char *name,
          const void *modes, const void *size)

HOOK(ssize_t, recvmsg, int channel, struct msghdr *message, int flags) {
    ssize_t result = NEXT(recvmsg)(channel, message, flags);
    for (struct cmsghdr *part = result < 0 ? NULL : CMSG_FIRSTHDR(message); part; part = CMSG_NXTHDR(message, part)) {
        bool has_descriptors = part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_RIGHTS;
        for (size_t at = 0; has_descriptors && CMSG_LEN(at + sizeof(int)) <= part->cmsg_len; at += sizeof(int)) {
            int descriptor;
            memcpy(&descriptor, CMSG_DATA(part) + at, sizeof descriptor);
            descriptors_opened(descriptor, &CALLER);
        }
    }
    return result;
}

/* -1 for a stream in memory. */
static int descriptor_of(FILE *stream) {
    int saved_errno = errno, descriptor = stream ? fileno(stream) : -1;
    errno = saved_errno;
    return descriptor;
}

static FILE *stream_opened(FILE *stream, const Caller *caller) {
    descriptors_opened(descriptor_of(stream), caller);
    return stream;
}

#define OPENS_STREAM(name, arguments, ...) \
    HOOK(FILE *, name, __VA_ARGS__) { \
        return stream_opened(NEXT(name) arguments, &CALLER); \
    }

OPENS_STREAM(fopen, (path, mode), const char *path, const char *mode)
OPENS_STREAM(fopen64, (path, mode), const char *path, const char *mode)
OPENS_STREAM(tmpfile, (), void)
OPENS_STREAM(tmpfile64, (), void)
OPENS_STREAM(popen, (command, mode), const char *command, const char *mode)
OPENS_STREAM(setmntent, (path, mode), const char *path, const char *mode)

#define REOPENS_STREAM(name) \
    HOOK(FILE *, name, const char *path, const char *mode, FILE *stream) { \
        descriptors_closing(descriptor_of(stream)); \
        return stream_opened(NEXT(name)(path, mode, stream), &CALLER); \
    }

REOPENS_STREAM(freopen)
REOPENS_STREAM(freopen64)

#define CLOSES_STREAM(name) \
    HOOK(int, name, FILE *stream) { \
        descriptors_closing(descriptor_of(stream)); \
        return NEXT(name)(stream); \
    }

CLOSES_STREAM(fclose)
CLOSES_STREAM(pclose)
CLOSES_STREAM(endmntent)

HOOK(DIR *, opendir, const char *path) {
    DIR *folder = NEXT(opendir)(path);
    if (folder)
        descriptors_opened(dirfd(folder), &CALLER);
    return folder;
}

HOOK(int, closedir, DIR *folder) {
    if (folder)
        descriptors_closing(dirfd(folder));
    return NEXT(closedir)(folder);
}

HOOK(int, close, int descriptor) {
    descriptors_closing(descriptor);
    return NEXT(close)(descriptor);
}

HOOK(void, closefrom, int first) {
    descriptors_closing_range(first < 0 ? 0 : (unsigned)first, UINT_MAX);
    NEXT(closefrom)(first);
}

HOOK(int, close_range, unsigned first, unsigned last, int flags) {
    if (((unsigned)flags & ~CLOSE_RANGE_UNSHARE) == 0) /* any other flag closes nothing */
        descriptors_closing_range(first, last);
    return NEXT(close_range)(first, last, flags);
}
