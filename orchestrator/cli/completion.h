/* Completion scripts, from the commands' tables. A script holds all its words, so a key press starts no process. */
#pragma once

#include "orchestrator/cli/command.h"

void completion_for_bash(const CliCommands *commands, Text *out);
void completion_for_zsh(const CliCommands *commands, Text *out);
