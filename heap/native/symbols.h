/* From an agent's addresses to functions, files and lines, with libdw. Debug files are found by build id and by debug
 * link, on this host only. */
#pragma once

#include "model/stack.h"
#include "model/tallies.h"

/* Keeps the modules of one record open. A zeroed one is ready. */
typedef struct {
    VECTOR(struct Dwfl *) sessions; /* by module */
    VECTOR(struct Dwfl_Module *) modules;
} Symbols;

/* An address in inlined code gives several frames. */
Stack symbols_resolve(Symbols *symbols, const Tallies *tallies, const AgentSite *site);
void symbols_free(Symbols *symbols);
