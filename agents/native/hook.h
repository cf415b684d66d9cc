/* Standing in for a function of libc, and calling the one that the program would have got. */
#pragma once

typedef struct {
    const char *symbol;
    void **next;
} Forward;

/* Opens the definition of a hook. Its C name differs from its symbol, so that what libc's headers do to the name (large
 * file redirects, fortified inlines, attributes) does not apply. */
#define HOOK_SYMBOL(symbol, type, name, ...) \
    static type (*next_##name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */ \
    __attribute__((used, section("forwards"))) static Forward forward_##name = {symbol, (void **)&next_##name}; \
    __attribute__((visibility("default"))) type hook_##name(__VA_ARGS__) __asm__(symbol); \
    type hook_##name(__VA_ARGS__)
#define HOOK(type, name, ...) HOOK_SYMBOL(#name, type, name, __VA_ARGS__)

/* The next definition in the loader's search order. Hooks can run before the agent's constructor does. */
#define NEXT(name) ((__typeof__(next_##name))hook_next(&forward_##name, (void **)&next_##name))

void *hook_resolve(const Forward *forward);

static inline void *hook_next(const Forward *forward, void **next) {
    void *function = __atomic_load_n(next, __ATOMIC_RELAXED);
    return __builtin_expect(!!function, 1) ? function : hook_resolve(forward);
}
