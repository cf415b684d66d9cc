#include "orchestrator/triage/triage.h"

#include "base/files.h"
#include "orchestrator/history/evidence.h"
#include "orchestrator/history/likeness.h"
#include "orchestrator/history/lineage.h"
#include "orchestrator/triage/images.h"
#include "reports/wording.h"

/* An open sighting, with the scan that last had it. */
typedef struct {
    json_t *row;
    Run run;
    const Scan *scan;
    const Finding *finding; /* NULL when the run is no longer stored */
    bool is_seen;
    bool is_recorded;  /* a finding of the scan belongs to its issue */
    bool is_succeeded; /* the scan has a leak that had this fingerprint in version 1 */
} Earlier;

typedef struct {
    const Sighting *sighting;
    json_t *rows;
    VECTOR(Earlier) earlier;
    json_t *missing;
} Triage;

static bool watches(const Sighting *sighting) {
    return *sighting->venue.plan;
}

static const Finding *find_again(const Scan *scan, const Finding *earlier) {
    return earlier->image ? findings_find(&scan->findings, earlier->fingerprint)
                          : likeness_find(&scan->findings, earlier);
}

static Error *load_earlier(Triage *triage) {
    TRY(sightings_at(triage->sighting->store, &triage->sighting->venue, &triage->rows));
    json_each (row, triage->rows) {
        vector_push(&triage->earlier, (Earlier){(json_t *)row});
        Earlier *earlier = vector_last(&triage->earlier);
        TRY(store_load_run(triage->sighting->store, json_get_integer(row, "run_id"), &earlier->run));
        vector_each (scan, &earlier->run.scans) {
            const Finding *finding = findings_find(&scan->findings, json_view_text(row, "fingerprint"));
            if (finding && (!earlier->finding || scan_is_of(scan, triage->sighting->scan->place))) {
                earlier->scan = scan;
                earlier->finding = finding;
            }
        }
        earlier->is_seen = earlier->finding && find_again(triage->sighting->scan, earlier->finding);
        vector_each (finding, &triage->sighting->scan->findings)
            earlier->is_succeeded |= strings_contain(&finding->formers, json_view_text(row, "fingerprint"));
    }
    return NULL;
}

static Error *note(const Sighting *sighting, IssueEvent event, bool *is_new) {
    const Venue *venue = &sighting->venue;
    AUTO_FREE char *key =
        string_format("%s %s %s %s %s", sighting->round, event.issue, event.what, venue->scenario, venue->device);
    event.key = key;
    event.round = sighting->round;
    event.run_id = sighting->run_id;
    event.commit = sighting->scan->commit;
    return issues_add_event(sighting->store, &event, is_new);
}

static bool has_moved(const Earlier *earlier, const Scan *scan, const Finding *finding) {
    if (earlier->finding->image || finding->image)
        return image_is_moved(earlier->finding, finding);
    return likeness_is_moved(earlier->finding, finding) &&
           string_equal(earlier->scan->steps_digest, scan->steps_digest);
}

/* A leak whose holder was renamed or replaced is still the old issue, and not one fixed and one new. */
static Error *find_issue(Triage *triage, const Finding *finding, json_t **issue) {
    const Sighting *sighting = triage->sighting;
    TRY(triage_issue_of(sighting->store, finding, issue));
    vector_each (earlier, &triage->earlier) {
        const char *name = json_view_text(earlier->row, "issue");
        bool is_replaced =
            earlier->finding && (earlier->is_seen ? find_again(sighting->scan, earlier->finding) == finding
                                                  : has_moved(earlier, sighting->scan, finding));
        /* Whoever renamed it may have scanned it by hand first. */
        bool is_twin = *issue && watches(sighting) && !json_get_integer(*issue, "is_watched") &&
                       !json_get_text(*issue, "ticket_status");
        if ((*issue && !is_twin) || !is_replaced || earlier->is_succeeded)
            continue;
        AUTO_JSON json_t *old = NULL;
        TRY(issues_get(sighting->store, name, &old));
        if (string_equal(json_get_text(old, "state"), "muted") && !finding->image &&
            !(earlier->is_seen ? likeness_has_same_pace : likeness_is_renamed)(earlier->finding, finding))
            continue;
        TRY(is_twin ? issues_absorb(sighting->store, name, json_view_text(*issue, "fingerprint")) : NULL);
        json_decref(*issue);
        *issue = NULL;
        TRY(issues_add_fingerprint(sighting->store, name, finding->fingerprint));
        TRY(note(sighting,
                 (IssueEvent){name, "moved", .detail = finding->image ? finding->class_name : finding->holder}, NULL));
        TRY(issues_get(sighting->store, name, issue));
    }
    return NULL;
}

/* Gives the word for this occurrence. */
static Error *advance(Store *store, const json_t *issue, const char *round, bool has_say, const char **what) {
    const char *name = json_view_text(issue, "fingerprint"), *state = json_view_text(issue, "real_state");
    bool is_fixed = string_equal(state, "fixed"), is_same_round = string_equal(json_get_text(issue, "round"), round);
    *what = !has_say                                         ? "seen"
            : is_fixed                                       ? "returned"
            : is_same_round && !string_equal(state, "known") ? state
                                                             : "known";
    if (!has_say || string_equal(*what, state))
        return NULL;
    TRY(is_fixed ? issues_clear_blame(store, name) : NULL);
    return issues_set_state(store, name, *what, round);
}

static Error *check_mute(const Sighting *sighting, const json_t *issue, const Finding *finding) {
    const char *name = json_view_text(issue, "fingerprint");
    if (!string_equal(json_get_text(issue, "state"), "muted") || triage_is_muted(issue, finding))
        return NULL;
    TRY(issues_mute(sighting->store, name, NULL, 0));
    return note(sighting, (IssueEvent){name, "unmuted", .detail = "it is now more than what was muted"}, NULL);
}

static Error *record(Triage *triage, const Finding *finding) {
    const Sighting *sighting = triage->sighting;
    Store *store = sighting->store;
    AUTO_JSON json_t *issue = NULL;
    AUTO_FREE char *title = wording_title(finding);
    const char *what;
    bool is_new = false;
    TRY(find_issue(triage, finding, &issue));
    /* To the team, a leak that so far only somebody's own runs have seen is new. */
    if (issue && watches(sighting) && !json_get_integer(issue, "is_watched")) {
        TRY(json_is_object(json_object_get(issue, "culprit"))
                ? issues_clear_blame(store, json_view_text(issue, "fingerprint"))
                : NULL);
        TRY(issues_set_state(store, json_view_text(issue, "fingerprint"), "new", sighting->round));
        json_object_update_new(issue, json_pack("{s:s, s:s}", "real_state", "new", "round", sighting->round));
    }
    TRY(issue ? NULL : issues_add(store, finding, title, sighting->round));
    TRY(issue ? NULL : issues_get(store, finding->fingerprint, &issue));
    const char *name = json_view_text(issue, "fingerprint");
    bool has_say = watches(sighting) || !json_get_integer(issue, "is_watched");
    TRY(has_say ? check_mute(sighting, issue, finding) : NULL);
    TRY(advance(store, issue, sighting->round, has_say, &what));
    TRY(note(sighting,
             (IssueEvent){name, what, .detail = sighting->scan->name,
                          .device = sighting->scan->device ? sighting->scan->device : "host",
                          .bytes_per_iteration = finding->bytes_per_iteration},
             &is_new));
    TRY(is_new ? issues_count(store, name, finding, title, sighting->run_id, sighting->scan->rerun, watches(sighting))
               : NULL);
    vector_each (earlier, &triage->earlier) {
        if (!string_equal(json_get_text(earlier->row, "issue"), name))
            continue;
        earlier->is_seen = true;
        earlier->is_recorded = true;
        if (earlier->finding && !finding->image && likeness_is_faster(finding, earlier->finding))
            TRY(note(sighting, (IssueEvent){name, "faster", .detail = finding->message}, NULL));
    }
    return sightings_open(store, name, &sighting->venue, sighting->run_id, finding->fingerprint);
}

static bool is_same_experiment(const Scan *scan, const Scan *old) {
    return string_equal(old->steps_digest, scan->steps_digest) &&
           (!old->setting_digest || string_equal(old->setting_digest, scan->setting_digest)) &&
           string_equal(old->probe ? old->probe : "", scan->probe ? scan->probe : "");
}

/* Another repository may have a scenario at the same place. */
static bool is_newer_build(const Sighting *sighting, const Scan *old) {
    const Scan *scan = sighting->scan;
    AUTO_FREE char *fork = NULL;
    Lineage lineage = lineage_of(sighting->history, old->commit, scan->commit, &fork);
    return !string_equal(old->reuse_key, scan->reuse_key) &&
           (lineage == LINEAGE_UNKNOWN ? string_equal(old->scenario_file, scan->scenario_file)
                                       : lineage == LINEAGE_FOLLOWS);
}

static bool would_show(const Sighting *sighting, const Earlier *earlier) {
    const Scan *scan = sighting->scan;
    if (earlier->finding->image)
        return image_would_show(scan, earlier->finding, earlier->scan);
    AUTO_FREE char *shortfall = conduct_shortfall(&earlier->scan->conduct, &scan->conduct);
    return !shortfall && is_same_experiment(scan, earlier->scan) &&
           evidence_would_show(scan, earlier->finding, earlier->scan) && is_newer_build(sighting, earlier->scan);
}

static Error *record_all(void *context) {
    Triage *triage = context;
    const Scan *scan = triage->sighting->scan;
    vector_each (finding, &scan->findings)
        TRY(triage_follows(finding) ? record(triage, finding) : NULL);
    /* It only shared that issue's fingerprint, and now has an issue of its own. */
    vector_each (earlier, &triage->earlier)
        TRY(earlier->is_succeeded && !earlier->is_recorded
                ? sightings_close(triage->sighting->store, json_view_text(earlier->row, "issue"),
                                  &triage->sighting->venue, &(int64_t){0})
                : NULL);
    return NULL;
}

static void list_missing(const Triage *triage) {
    vector_each (earlier, &triage->earlier) {
        if (earlier->is_seen || earlier->is_succeeded || !earlier->finding || triage->sighting->scan->gap)
            continue;
        json_object_update_new(earlier->row, json_pack("{s:o, s:b, s:b}", "commit", json_text(earlier->scan->commit),
                                                       "is_image", earlier->finding->image != NULL, "would_show",
                                                       would_show(triage->sighting, earlier)));
        json_array_append(triage->missing, earlier->row);
    }
}

Error *triage_scan(const Sighting *sighting, json_t **missing) {
    Triage triage = {sighting, .missing = *missing = json_array()};
    Error *error = load_earlier(&triage);
    error = error ? error : store_atomically(sighting->store, record_all, &triage);
    if (!error)
        list_missing(&triage);
    vector_each (earlier, &triage.earlier)
        run_free(&earlier->run);
    vector_free(&triage.earlier);
    json_decref(triage.rows);
    return error;
}

typedef struct {
    const Sighting *sighting;
    const char *issue;
    int64_t inquiry;
} Closing;

static Error *close_sighting(void *context) {
    const Closing *closing = context;
    const Sighting *sighting = closing->sighting;
    AUTO_JSON json_t *issue = NULL;
    int64_t still_open = 0;
    TRY(issues_get(sighting->store, closing->issue, &issue));
    TRY(sightings_close(sighting->store, closing->issue, &sighting->venue, &still_open));
    if (still_open || (triage_needs_plan(issue) && !watches(sighting)) ||
        string_equal(json_get_text(issue, "real_state"), "fixed"))
        return NULL;
    TRY(issues_set_state(sighting->store, closing->issue, "fixed", sighting->round));
    return note(sighting,
                (IssueEvent){closing->issue, "fixed", .detail = sighting->scan->name, .inquiry = closing->inquiry},
                NULL);
}

Error *triage_close(const Sighting *sighting, const char *issue, int64_t inquiry) {
    return store_atomically(sighting->store, close_sighting, &(Closing){sighting, issue, inquiry});
}

Error *triage_scan_alone(const Sighting *sighting) {
    AUTO_JSON json_t *missing = NULL;
    TRY(triage_scan(sighting, &missing));
    json_each (row, missing)
        TRY(json_get_flag(row, "would_show") ? triage_close(sighting, json_view_text(row, "issue"), 0) : NULL);
    return NULL;
}

char *triage_scenario(const char *place, const char *variant) {
    return variant ? string_format("%s with %s", place, variant) : string_copy(place);
}

Error *triage_run(Store *store, const Run *run, int64_t job_id, const char *history) {
    AUTO_FREE char *round = string_format("%s:%lld", job_id ? "job" : "run", (long long)(job_id ? job_id : run->id));
    vector_each (scan, &run->scans) {
        const char *device = scan->device_model ? scan->device_model : scan->device;
        AUTO_FREE char *scenario = triage_scenario(scan->place, scan->variant),
                       *folder = path_folder(scan->scenario_file);
        Sighting sighting = {
            store, {"", scenario, device ? device : ""}, round, run->id, scan, history ? history : folder};
        TRY(triage_adopt_sightings(&sighting));
        TRY(triage_scan_alone(&sighting));
    }
    return NULL;
}
