#pragma once

#include "orchestrator/cli/command.h"
#include "scenarios/lab.h"

#define LAB_OPTION \
    { "lab", "FILE", "the lab's devices, farms and accounts (default: $LEAKLAB_LAB, else what is plugged in)", 0 }

/* Free the lab either way. */
static inline Error *lab_from_arguments(const Arguments *arguments, Lab *lab) {
    const char *path = arguments_option(arguments, "lab") ? arguments_option(arguments, "lab") : getenv("LEAKLAB_LAB");
    return lab_load(path && *path ? path : NULL, &arguments->overrides, lab);
}
