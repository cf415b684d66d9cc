/* Which issue a finding belongs to, and how far a mute reaches. */
#include "orchestrator/history/likeness.h"
#include "orchestrator/triage/triage.h"

static bool is_muted(const json_t *issue) {
    return string_equal(json_get_text(issue, "state"), "muted");
}

bool triage_is_muted(const json_t *issue, const Finding *finding) {
    if (!is_muted(issue))
        return false;
    CLEANUP(finding_free) Finding muted = finding_from_json(json_object_get(issue, "muted_finding"));
    return !likeness_outgrows(finding, &muted);
}

/* A muted issue stands for the leak that was muted, whatever else has shared its fingerprint since. */
static bool is_heir(const json_t *issue, const Finding *finding) {
    CLEANUP(finding_free)
    Finding latest = finding_from_json(json_object_get(issue, "finding")),
            muted = finding_from_json(json_object_get(issue, "muted_finding"));
    if (!is_muted(issue))
        return finding_is_same(finding, &latest);
    return triage_is_muted(issue, finding) &&
           finding_is_same(finding, string_equal(muted.fingerprint, latest.fingerprint) ? &muted : &latest);
}

Error *triage_issue_of(Store *store, const Finding *finding, json_t **issue) {
    TRY(issues_get(store, finding->fingerprint, issue));
    for (size_t i = 0; !*issue && i < finding->formers.count; i++) {
        AUTO_JSON json_t *older = NULL;
        TRY(issues_get(store, finding->formers.items[i], &older));
        if (!older || !is_heir(older, finding))
            continue;
        TRY(issues_add_heir(store, json_view_text(older, "fingerprint"), finding->fingerprint));
        TRY(issues_get(store, finding->fingerprint, issue));
    }
    return NULL;
}

/* A scan in database 6 has its variables only in its command line. */
static bool has_variant(const Scan *old, const char *variant) {
    AUTO_STRINGS Strings settings = {0};
    strings_split(&settings, variant ? variant : "", " ");
    bool has_all = (variant != NULL) == (strstr(old->rerun, " --set") != NULL);
    vector_each (setting, &settings)
        has_all &= strstr(old->rerun, *setting) != NULL;
    return has_all;
}

Error *triage_adopt_sightings(const Sighting *sighting) {
    const Scan *scan = sighting->scan;
    Venue named = {"", scan->name, sighting->venue.device};
    AUTO_JSON json_t *rows = NULL;
    TRY(string_equal(named.scenario, sighting->venue.scenario) ? NULL : sightings_at(sighting->store, &named, &rows));
    json_each (row, rows) {
        CLEANUP(run_free) Run run = {0};
        TRY(store_load_run(sighting->store, json_get_integer(row, "run_id"), &run));
        bool is_own = false;
        vector_each (old, &run.scans)
            is_own |= !old->place && scan_is_of(old, scan->place) && has_variant(old, scan->variant) &&
                      findings_find(&old->findings, json_view_text(row, "fingerprint"));
        TRY(is_own ? sightings_move(sighting->store, json_view_text(row, "issue"), &named, &sighting->venue) : NULL);
    }
    return NULL;
}
