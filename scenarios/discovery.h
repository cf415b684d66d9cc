/* Which files a command line or a plan means. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Strings scenarios;
    Strings others;   /* valid YAML with none of a scenario's keys, such as flows */
    Strings hidden;   /* scenarios in hidden files and folders */
    Strings dangling; /* links that lead nowhere, and may have led to scenarios */
    Strings searched; /* the folders, with their links resolved */
} Discovery;

/* A file stands for itself. A folder stands for the .yaml and .yml files at any depth below it, except in
 * node_modules. Links are followed, and a folder that has several names is searched once, under its own if it can be.
 * Calls add up. */
Error *discover_scenarios(const char *path, Discovery *found);
void discovery_free(Discovery *found);
