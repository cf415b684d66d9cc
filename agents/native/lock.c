#include "lock.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SPINS = 200, YIELDS = 20, NAP_NANOSECONDS = 50000 };

/* It ends by sleeping, because yielding never lets a holder of lower priority run. */
void lock_wait(Lock *lock) {
    int saved_errno = errno;
    for (uint64_t tries = 0;; tries++) {
        if (!__atomic_load_n(&lock->held, __ATOMIC_RELAXED) && !__atomic_exchange_n(&lock->held, 1, __ATOMIC_ACQUIRE))
            break;
        if (tries > SPINS + YIELDS)
            syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        else if (tries > SPINS)
            syscall(SYS_sched_yield);
    }
    errno = saved_errno;
}

Section section_enter(Lock *lock) {
    /* A sandbox answers system calls in its SIGSYS handler, and the kernel kills a thread that blocks it. */
    uint64_t blocked = ~(UINT64_C(1) << (SIGSYS - 1));
    Section section = {.lock = lock, .saved_errno = errno};
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &section.signals, sizeof blocked);
    lock_take(lock);
    return section;
}

void section_leave(Section *section) {
    lock_release(section->lock);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &section->signals, NULL, sizeof section->signals);
    errno = section->saved_errno;
}
