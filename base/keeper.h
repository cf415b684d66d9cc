/* A small process between leaklab and each command. It adopts whatever the command leaves behind, daemons included, and
 * ends all of it when its control socket closes. That also happens when leaklab is killed outright. */
#pragma once

typedef struct {
    char *const *arguments;
    char *const *environment; /* NAME=VALUE, on top of leaklab's own; may be NULL */
    const char *folder;       /* NULL for the current one */
} Command;

/* Runs in the forked child. Writes two ints to `control`: the errno of starting the command (negated when the folder is
 * at fault), then its wait status. Exits when no process is left. */
_Noreturn void keeper_run(const Command *command, int input, int output, int control);
