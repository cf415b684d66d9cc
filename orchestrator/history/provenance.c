#include "orchestrator/history/provenance.h"

#include "base/sha1.h"
#include "orchestrator/history/repository.h"
#include "orchestrator/history/vcs.h"

#include <inttypes.h>

Provenance provenance_of_commit(const Scenario *scenario, const char *commit, const char *place) {
    AUTO_FREE char *parts =
        string_format("%s %s %" PRId64 " %d %.*s %s", commit, scenario->digest, scenario->iterations,
                      FINGERPRINT_VERSION, (int)(strlen(place) - string_ends(place, "/")), place, scenario->name);
    return (Provenance){string_copy(commit), sha1_brief(parts, strlen(parts))};
}

/* A target that is only attached to may run any build at all. */
Provenance provenance_of_work_tree(const Scenario *scenario, const char *home) {
    bool is_modified = false;
    char *commit = work_tree_commit(scenario->folder, WORDS(scenario->file, home), &is_modified);
    if (!commit || is_modified || !(scenario->build || target_runs_from_folder(&scenario->target)))
        return (Provenance){commit, NULL, is_modified};
    AUTO_FREE char *place = vcs_try(scenario->folder, WORDS("rev-parse", "--show-prefix")), *owned = commit;
    return provenance_of_commit(scenario, owned, place ? place : "");
}

void provenance_stamp(const Provenance *provenance, Scan *scan) {
    string_replace(&scan->commit, string_copy(provenance->commit));
    string_replace(&scan->reuse_key, string_copy(provenance->reuse_key));
    scan->is_modified = provenance->is_modified;
}

void provenance_free(Provenance *provenance) {
    free(provenance->commit);
    free(provenance->reuse_key);
    *provenance = (Provenance){0};
}
