#include "pages.h"

#include "record.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

size_t pages_round_up(size_t bytes) {
    size_t mask = (size_t)getpagesize() - 1;
    return (bytes + mask) & ~mask;
}

void *pages_map(void *address, size_t bytes, int flags, int descriptor) {
    long result = syscall(SYS_mmap, address, bytes, (long)(PROT_READ | PROT_WRITE), (long)flags, (long)descriptor, 0L);
    return result == -1 ? NULL : as_pointer((uintptr_t)result);
}

void *pages_take(size_t bytes) {
    int saved_errno = errno;
    void *pages = pages_map(NULL, bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1);
    if (pages) {
        madvise(pages, bytes, MADV_WIPEONFORK);
        record_own_bytes((int64_t)pages_round_up(bytes));
    }
    errno = saved_errno;
    return pages;
}

void pages_return(void *pages, size_t bytes) {
    int saved_errno = errno;
    if (pages && syscall(SYS_munmap, pages, bytes) == 0)
        record_own_bytes(-(int64_t)pages_round_up(bytes));
    errno = saved_errno;
}
