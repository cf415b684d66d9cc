/* Numbers the program's ELF files and describes them in the record. One thread at a time may call these. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>

void modules_reset(void);

/* A file that is loaded again keeps its number. AGENT_NO_MODULE when there is no room. */
uint32_t modules_number(const struct dl_find_object *object);

/* Forgets where one module that has been unloaded was, and tells which addresses it had. */
bool modules_take_unloaded(uintptr_t *begin, uintptr_t *end);
