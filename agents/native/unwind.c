#include "unwind.h"

#include "pages.h"
#include "rules.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel maps nothing else within 128 MiB of the main stack's top. */
enum { SMALLEST_PAGE = 4096, MOST_MAIN_STACK = 128 << 20, MOST_STEPS = AGENT_MOST_FRAMES + 4 };

/* Above these bits, arm64 signs a return address. */
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

typedef struct {
    uintptr_t begin, bytes;
} Span;

extern void *main_stack_top __asm__("__libc_stack_end");
static _Thread_local Span own_stack;

/* The rules of this thread's last walk. Where one applies again, the processor need not wait for a lookup before it
 * goes on to the next frame. */
static _Thread_local const Rule *last_rules[MOST_STEPS];

void unwind_reset(void) {
    memset(last_rules, 0, sizeof last_rules);
}

void unwind_adopt_stack(const void *top, size_t bytes) {
    own_stack = (Span){(uintptr_t)top - bytes, bytes};
}

void unwind_adopt_main_stack(void) {
    struct rlimit limit;
    if (gettid() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0)
        unwind_adopt_stack(main_stack_top, limit.rlim_cur < MOST_MAIN_STACK ? limit.rlim_cur : MOST_MAIN_STACK);
}

/* The kernel reads the new signal mask before it rejects the invalid request. */
__attribute__((cold, noinline)) static bool is_readable(uintptr_t address) {
    int saved_errno = errno;
    bool readable = address && syscall(SYS_rt_sigprocmask, -1L, address, NULL, sizeof(uint64_t)) && errno == EINVAL;
    errno = saved_errno;
    return readable;
}

/* Tables can be wrong, as in handwritten assembly, so every address is checked. */
static inline bool read_word(Span *readable, uintptr_t address, uintptr_t *word) {
    address &= ~(sizeof *word - 1);
    if (__builtin_expect(address - readable->begin >= readable->bytes, 0)) {
        if (!is_readable(address))
            return false;
        *readable = (Span){address & ~(uintptr_t)(SMALLEST_PAGE - 1), SMALLEST_PAGE};
    }
    *word = *(const uintptr_t *)as_pointer(address);
    return true;
}

static inline bool step_out(Caller *at, const Step *step, Span *readable) {
    uintptr_t cfa = at->sp + (uintptr_t)step->cfa_offset;
    if (__builtin_expect(step->kind != STEP_FROM_SP, 0)) {
        if (step->kind == STEP_NONE)
            return false;
        cfa = at->fp + (uintptr_t)step->cfa_offset;
        if (step->kind == STEP_REALIGNED && !(read_word(readable, cfa, &cfa) && read_word(readable, at->fp, &at->fp)))
            return false;
        if (cfa <= at->sp)
            return false;
    }
    if (step->fp_offset && !read_word(readable, cfa + (uintptr_t)step->fp_offset, &at->fp))
        return false;
    at->sp = cfa;
    return read_word(readable, cfa + (uintptr_t)step->return_offset, &at->pc) && at->pc;
}

static inline uint64_t mix(uint64_t hash, uint64_t frame) {
    hash = (hash ^ frame) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

void unwind(const Caller *caller, Stack *stack) {
    Caller at = *caller;
    Span readable = {at.sp, at.sp - own_stack.begin < own_stack.bytes ? own_stack.begin + own_stack.bytes - at.sp : 0};
    uint32_t depth = 0;
    uint64_t hash = GOLDEN_RATIO;
    for (unsigned steps = 0; steps < MOST_STEPS; steps++) {
        const Rule *rule = last_rules[steps];
        if (__builtin_expect(!rule_applies(rule, at.pc & ADDRESS_MASK), 0))
            last_rules[steps] = rule = rules_find(at.pc & ADDRESS_MASK);
        if (__builtin_expect(rule->frame != FRAME_OF_AGENT, 1)) {
            stack->frames[depth++] = rule->frame;
            hash = mix(hash, rule->frame);
        }
        if (depth == AGENT_MOST_FRAMES || !step_out(&at, &rule->step, &readable))
            break;
    }
    stack->depth = depth;
    stack->hash = hash;
}
