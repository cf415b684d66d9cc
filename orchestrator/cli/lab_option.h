/* The lab and the store that a command line means. */
#pragma once

#include "orchestrator/cli/command.h"
#include "scenarios/lab.h"
#include "store/store.h"

#define LAB_OPTION \
    { "lab", "FILE", "the lab's lab.yaml (default: $LEAKLAB_LAB, else this host and what is plugged in)", 0 }

/* Free the lab either way. */
Error *lab_from_arguments(const Arguments *arguments, Lab *lab);
/* Borrows both. */
StorePlace place_from_arguments(const Arguments *arguments, const Lab *lab);
Error *store_from_arguments(const Arguments *arguments, const Lab *lab, bool create, Store **store);
/* Where the lab keeps its data outside the home, the home remembers the lab, and later commands need no --lab. */
Error *lab_remember(const Store *store, const Lab *lab);
