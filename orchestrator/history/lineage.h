/* Whether a build that lacks a leak comes after the build that had it. An older one is no fix. */
#pragma once

typedef enum {
    LINEAGE_UNKNOWN, /* git knows no history that they share */
    LINEAGE_FOLLOWS, /* it has the leaking commit, or replaces it: after an amend or a rebase, no branch has that one */
    LINEAGE_FORKS,   /* it lacks the leaking commit */
} Lineage;

/* `folder` is any of a repository. Each text may be NULL. For a fork, `fork` gets the last commit that both have. */
Lineage lineage_of(const char *folder, const char *leaking, const char *candidate, char **fork);
