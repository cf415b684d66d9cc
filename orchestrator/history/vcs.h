/* The git program. It never prompts, runs no hook, and takes no optional lock, so asking changes nothing. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Fails with git's last words. */
Error *vcs_do(const char *folder, const char *const *words);
/* Its standard output, without white space at either end. */
Error *vcs_ask(const char *folder, const char *const *words, char **answer);
/* The same, but NULL when the command fails or prints nothing. */
char *vcs_try(const char *folder, const char *const *words);
/* Inside a git hook these variables name the user's index, and must reach neither git nor a build. */
void vcs_forget_environment(void);
