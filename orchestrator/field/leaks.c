/* A report's findings join the issues that have their fingerprints, or open new ones.
 *
 * Old versions stay in the field long after a fix, so a report brings no fixed issue back. */
#include "orchestrator/field/intake.h"
#include "reports/wording.h"
#include "store/field.h"
#include "store/issues.h"

enum { MOST_NEW_ISSUES = 100 };

static Error *add_finding(const Intake *intake, const Finding *finding) {
    const FieldReport *report = intake->report;
    Store *store = intake->store;
    AUTO_JSON json_t *issue = NULL;
    AUTO_FREE char *title = wording_title(finding), *round = string_format("report:%s", report->run),
                   *key = string_format("%s %s", round, finding->fingerprint),
                   *detail = string_format("%s%s%s%s%s", report->app, *report->app && *report->version ? " " : "",
                                           report->version, *report->model ? " on " : "", report->model);
    bool is_granted = true, is_new = false;
    TRY(issues_get(store, finding->fingerprint, &issue));
    TRY(issue ? NULL : field_quota(store, intake->now, "issues", MOST_NEW_ISSUES, &is_granted));
    if (!is_granted)
        return NULL;
    TRY(issue ? NULL : issues_add(store, finding, title, round));
    const char *name = issue ? json_view_text(issue, "fingerprint") : finding->fingerprint;
    TRY(issues_add_event(store, &(IssueEvent){name, "reported", NULL, key, detail}, &is_new));
    TRY(issues_add_user(store, name, report->user));
    return is_new ? issues_count(store, name, finding, title, 0, NULL, false) : NULL;
}

Error *leaks_add(Intake *intake) {
    vector_each (finding, &intake->report->findings)
        TRY(finding_counts(finding) || finding->image ? add_finding(intake, finding) : NULL);
    return NULL;
}
