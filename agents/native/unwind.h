/* Walks the stack by the modules' unwind tables, so it needs no frame pointers. It reads nothing that could fault,
 * takes no lock of the loader's, and is safe in a signal handler. */
#pragma once

#include "protocol.h"

#include <stddef.h>

/* The registers of a function at the point where it made a call. */
typedef struct {
    uintptr_t pc, sp, fp;
} Caller;

/* In a hook: its caller. On both architectures a frame pointer points at the saved one. */
#define CALLER \
    ((Caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(), \
              *(uintptr_t *)__builtin_frame_address(0)})

typedef struct {
    uint32_t depth;
    uint64_t hash; /* of the frames */
    uint64_t frames[AGENT_MOST_FRAMES];
} Stack;

void unwind_reset(void);
void unwind(const Caller *caller, Stack *stack);

/* Where the calling thread's stack is. On any other, such as a coroutine's, a walk asks the kernel about each page. */
void unwind_adopt_stack(const void *top, size_t bytes);
void unwind_adopt_main_stack(void);
