/* Starting a scenario's commands on this host. */
#pragma once

#include "base/process.h"
#include "scenarios/scenario.h"

/* Runs in the scenario's folder, with PORT and then `environment` (NAME=VALUE; may be NULL) set. */
Error *launch_command(const Scenario *scenario, const CommandLine *command, const Variables *variables,
                      const Strings *environment, Process **out);
