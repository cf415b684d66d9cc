/* Which files a command line means. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* A file stands for itself. A folder stands for the .yaml and .yml files at any depth below it, except in hidden
 * folders and node_modules. Those that are valid YAML but have none of a scenario's keys, such as flows, go to
 * `skipped`. */
Error *discover_scenarios(const char *path, Strings *files, Strings *skipped);
