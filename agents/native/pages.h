/* The agent's own memory. It comes straight from the kernel, so the program's heap is laid out as without the agent. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Addresses arrive as numbers from registers, stacks and ELF headers. */
static inline void *as_pointer(uintptr_t address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

size_t pages_round_up(size_t bytes);

/* The mmap system call, past every hook. NULL on failure. */
void *pages_map(void *address, size_t bytes, int flags, int descriptor);

/* Zeroed and resident, so that the record's own_bytes is exact; a fork does not copy them. NULL on failure. Both keep
 * errno. */
void *pages_take(size_t bytes);
void pages_return(void *pages, size_t bytes);
