/* The malloc family. A block is forgotten before it is released, because another thread may get its address at once. */
#include "blocks.h"
#include "hook.h"
#include "process.h"
#include "rules.h"
#include "sites.h"

static inline bool enter(void) {
    if (inside_hook || !process_records())
        return false;
    inside_hook = true;
    return true;
}

static void *leave(void *address, size_t bytes, const Caller *caller) {
    if (address)
        blocks_add(address, (Block){bytes & BLOCK_MOST_BYTES, sites_of_caller(SITE_HEAP, caller) & BLOCK_MOST_SITE});
    inside_hook = false;
    return address;
}

#define ALLOCATE(call, bytes) (enter() ? leave(call, bytes, &CALLER) : (call))

HOOK(void *, malloc, size_t bytes) {
    return ALLOCATE(NEXT(malloc)(bytes), bytes);
}

HOOK(void *, calloc, size_t count, size_t bytes) {
    return ALLOCATE(NEXT(calloc)(count, bytes), count * bytes);
}

HOOK(void *, memalign, size_t alignment, size_t bytes) {
    return ALLOCATE(NEXT(memalign)(alignment, bytes), bytes);
}

HOOK(void *, aligned_alloc, size_t alignment, size_t bytes) {
    return ALLOCATE(NEXT(aligned_alloc)(alignment, bytes), bytes);
}

HOOK(void *, valloc, size_t bytes) {
    return ALLOCATE(NEXT(valloc)(bytes), bytes);
}

HOOK(void *, pvalloc, size_t bytes) {
    return ALLOCATE(NEXT(pvalloc)(bytes), bytes);
}

HOOK(int, posix_memalign, void **address, size_t alignment, size_t bytes) {
    if (!enter())
        return NEXT(posix_memalign)(address, alignment, bytes);
    int error = NEXT(posix_memalign)(address, alignment, bytes);
    leave(error ? NULL : *address, bytes, &CALLER);
    return error;
}

static Block before_resize(const void *old) {
    return old ? blocks_remove(old) : (Block){.site = NO_SITE};
}

/* The block now belongs to the stack that resized it. NULL for a size of 0 means that it was freed. */
static void *after_resize(void *old, Block block, void *resized, size_t bytes, const Caller *caller) {
    if (!resized && bytes)
        blocks_add(old, block);
    return leave(resized, bytes, caller);
}

HOOK(void *, realloc, void *old, size_t bytes) {
    if (!enter())
        return NEXT(realloc)(old, bytes);
    Block block = before_resize(old);
    return after_resize(old, block, NEXT(realloc)(old, bytes), bytes, &CALLER);
}

HOOK(void *, reallocarray, void *old, size_t count, size_t each) {
    size_t bytes;
    if (__builtin_mul_overflow(count, each, &bytes) || !enter())
        return NEXT(reallocarray)(old, count, each);
    Block block = before_resize(old);
    return after_resize(old, block, NEXT(reallocarray)(old, count, each), bytes, &CALLER);
}

HOOK(void, free, void *address) {
    if (!address || inside_hook || !process_is_recording()) {
        NEXT(free)(address);
        return;
    }
    inside_hook = true;
    rules_notice_free(__builtin_return_address(0));
    blocks_remove(address);
    NEXT(free)(address);
    inside_hook = false;
}
