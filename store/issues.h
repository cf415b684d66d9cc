/* Leak issues: one for each leak, with where it shows and what has happened to it. */
#pragma once

#include "store/store.h"

/* One scenario on one kind of device. No text is NULL. */
typedef struct {
    const char *plan, *scenario, *device;
} Venue;

typedef struct {
    const char *issue, *what;
    const char *round; /* the run, job or report that it came from; may be NULL */
    const char *key;   /* may be NULL. An event with this key is added only once */
    const char *detail, *commit, *device;
    int64_t run_id, inquiry;
    double bytes_per_iteration;
} IssueEvent;

/* By any of its fingerprints; NULL when there is none. "state" is "muted" while it is, and "real_state" never. */
Error *issues_get(Store *store, const char *fingerprint, json_t **issue);
/* The same by the start of a fingerprint, with its "events", "sightings" and "counted_at", when a scan that has a say
 * last saw it. None, or several, is an error. */
Error *issues_look_up(Store *store, const char *start, json_t **issue);
/* The open ones first, each kind by rank. Findings come without their paths. */
Error *issues_list(Store *store, json_t **issues);
Error *issues_add(Store *store, const Finding *finding, const char *title, const char *round);
Error *issues_add_fingerprint(Store *store, const char *issue, const char *fingerprint);
/* The same for the first leak that succeeds an issue of fingerprint version 1. It does nothing for a second one. */
Error *issues_add_heir(Store *store, const char *issue, const char *fingerprint);
/* Moves the fingerprints and the history of `twin` to the issue, and deletes it. */
Error *issues_absorb(Store *store, const char *issue, const char *twin);
/* Counts one more occurrence. `run_id` is 0 for a report from the field, and `rerun` may be NULL. */
Error *issues_count(Store *store, const char *issue, const Finding *finding, const char *title, int64_t run_id,
                    const char *rerun, bool watches);
Error *issues_set_state(Store *store, const char *issue, const char *state, const char *round);
/* Either may be NULL, and then stays as it is. */
Error *issues_set_blame(Store *store, const char *issue, const json_t *culprit, const char *owner);
Error *issues_clear_blame(Store *store, const char *issue);
/* A person's choice, which outranks any blame. */
Error *issues_assign(Store *store, const char *issue, const char *owner);
/* No reason ends the mute. */
Error *issues_mute(Store *store, const char *issue, const char *reason, double until);
/* `is_new` may be NULL. */
Error *issues_add_event(Store *store, const IssueEvent *event, bool *is_new);
/* When it was last fixed, in epoch seconds. */
Error *issues_fixed_at(Store *store, const char *issue, int64_t *at);
/* In the field, by the hash of their id. */
Error *issues_add_user(Store *store, const char *issue, const char *user);
/* "issue" and "what", for each event of a round. */
Error *issues_of_round(Store *store, const char *round, json_t **events);

Error *sightings_open(Store *store, const char *issue, const Venue *venue, int64_t run_id, const char *fingerprint);
/* On every device, if the venue's is NULL. `still_open` counts the issue's other sightings: those of plans, if it is
 * watched. */
Error *sightings_close(Store *store, const char *issue, const Venue *venue, int64_t *still_open);
/* The open ones: "issue", "run_id", "fingerprint", "good_commit" and "bad_commit". */
Error *sightings_at(Store *store, const Venue *venue, json_t **rows);
/* To another scenario of the same plan and device. */
Error *sightings_move(Store *store, const char *issue, const Venue *from, const Venue *to);
/* The open ones of issues that are not muted: "issue", "scenario" and "device". */
Error *sightings_of_plan(Store *store, const char *plan, json_t **rows);
/* The commits to bisect; NULL for both once that is done. */
Error *sightings_set_range(Store *store, const char *issue, const Venue *venue, const char *good, const char *bad);

/* Notes the scan that counted in a plan's job. Doing so twice does no harm. */
Error *plan_scans_add(Store *store, const Venue *venue, int64_t job_id, int64_t run_id, const Scan *scan);
Error *plan_scans_have(Store *store, const char *commit, bool *have);
/* Those of earlier jobs, newest first: "run_id". */
Error *plan_scans_before(Store *store, const Venue *venue, int64_t job_id, int64_t most, json_t **rows);
/* Those since then of every scenario and device, oldest first. */
Error *plan_scans_trends(Store *store, double since, json_t **rows);
