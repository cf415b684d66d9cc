#include "orchestrator/history/lineage.h"

#include "orchestrator/history/vcs.h"

static bool is_on_a_branch(const char *folder, const char *commit) {
    AUTO_FREE char *branch = vcs_try(
        folder, WORDS("for-each-ref", "--count=1", "--contains", commit, "refs/heads", "refs/tags", "refs/remotes"));
    return branch != NULL;
}

Lineage lineage_of(const char *folder, const char *leaking, const char *candidate, char **fork) {
    if (string_equal(leaking, candidate))
        return LINEAGE_FOLLOWS;
    AUTO_FREE char *shared = folder && leaking && candidate
                                 ? vcs_try(folder, WORDS("merge-base", "--end-of-options", leaking, candidate))
                                 : NULL;
    if (!shared)
        return LINEAGE_UNKNOWN;
    if (string_equal(shared, leaking) || (!string_equal(shared, candidate) && !is_on_a_branch(folder, leaking)))
        return LINEAGE_FOLLOWS;
    *fork = string_copy(shared);
    return LINEAGE_FORKS;
}
