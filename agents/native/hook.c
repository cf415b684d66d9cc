#include "hook.h"

#include <dlfcn.h>
#include <errno.h>

extern Forward forwards_begin[] __asm__("__start_forwards"), forwards_end[] __asm__("__stop_forwards");

/* Since glibc 2.34 a dlsym that succeeds allocates nothing, so finding malloc cannot recurse. */
void *hook_resolve(const Forward *forward) {
    int saved_errno = errno;
    void *function = dlsym(RTLD_NEXT, forward->symbol);
    if (!function)
        dlerror();
    __atomic_store_n(forward->next, function, __ATOMIC_RELAXED);
    errno = saved_errno;
    return function;
}

/* Later, dlsym would be unsafe in a signal handler, and would clear the program's pending dlerror. */
__attribute__((constructor)) static void resolve_all(void) {
    for (const Forward *forward = forwards_begin; forward != forwards_end; forward++)
        hook_next(forward, forward->next);
}
