/* A commit's files in a folder of the lab's, with submodules and LFS files. The latest few are kept, with their builds.
 */
#pragma once

#include "orchestrator/history/repository.h"

typedef struct {
    char *root;
    bool is_built;
    int preparing, using; /* locks */
} Checkout;

/* Checkouts of one commit and `variant` are shared. Until checkout_ready, nobody else gets this one. Close it either
 * way. */
Error *checkout_open(const Repository *repository, const char *commit, const char *variant, Checkout *checkout);
/* Records that its build has succeeded. One that never gets here is made again from nothing. */
Error *checkout_ready(Checkout *checkout);
void checkout_close(Checkout *checkout);
