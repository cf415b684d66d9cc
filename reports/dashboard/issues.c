/* The list of leak issues, and one issue with its evidence, its culprit and its history. */
#include "reports/dashboard/dashboard.h"
#include "reports/html.h"
#include "reports/inquiry.h"
#include "reports/lab_terminal.h"
#include "reports/markup.h"

#include <math.h>

enum { MOST_LISTED = 500, SHOWN_EVENTS = 60 };

void page_issue_table(const Page *page, const json_t *issues, size_t most) {
    markup(page->out, "<table class=\"issues\"><thead><tr><th>State<th>Issue<th>Culprit or owner<th>Ticket<th "
                      "class=number>Retained<th>Where<th class=number>Seen<th>Last</thead>\n");
    for (size_t i = 0; i < MIN(json_array_size(issues), most); i++) {
        const json_t *issue = json_array_get(issues, i);
        inquiry_html_issue_row(page->out, issue, json_view_text(issue, "state"), true);
        AUTO_FREE char *where = lab_issue_reach(issue);
        markup(page->out, "<td class=number>%s<td>%s<td class=number>%lld×<td>",
               units_bytes(fmax(0, json_get_number(issue, "retained_bytes"))).text, where,
               (long long)json_get_integer(issue, "occurrences"));
        page_time(page, json_view_text(issue, "last_seen"));
    }
    markup(page->out, "</table>\n");
}

void dashboard_issues(const Page *page, const json_t *issues, const char *state) {
    page_begin(page, "Issues", false);
    markup(page->out, "<header><h1>Issues <span>the most urgent first</span></h1><div class=\"tabs\">");
    for (const char *const *tab = WORDS("open", "muted", "fixed", "all"); *tab; tab++)
        markup(page->out, "<a href=\"/issues?state=%s\"%s>%s</a>", *tab,
               string_equal(*tab, state) ? " aria-current=page" : "", *tab);
    markup(page->out, "</div></header><section>");
    if (json_array_size(issues))
        page_issue_table(page, issues, MOST_LISTED);
    else
        markup(page->out, "<p>There are none.</p>");
    if (json_array_size(issues) > MOST_LISTED)
        markup(page->out, "<p class=\"quiet\">And %zu more, which <code>leaklab issues</code> lists.</p>",
               json_array_size(issues) - MOST_LISTED);
    markup(page->out, "</section>");
    page_end(page);
}

static void begin_form(const Page *page, const json_t *issue, const char *action) {
    markup(page->out, "<form method=\"post\" action=\"/issues/%s/%s\">", json_view_text(issue, "fingerprint"), action);
}

/* Only leaks are verified and bisected, and only a scenario can be queued again. */
static void add_actions(const Page *page, const json_t *issue, const Finding *finding) {
    Text *out = page->out;
    bool can_rerun = json_get_integer(issue, "last_run") && !string_equal(finding->rule, RULE_PACKAGED_IMAGE);
    if (!page->may_act) {
        markup(out, "<p class=\"quiet\"><a href=\"/login?next=/issues/%s\">Sign in</a> as an admin to %smute it.</p>",
               json_view_text(issue, "fingerprint"),
               !can_rerun       ? ""
               : finding->image ? "rerun or "
                                : "rerun, verify, bisect or ");
        return;
    }
    markup(out, "<div class=\"actions\">");
    if (can_rerun) {
        begin_form(page, issue, "rerun");
        markup(out, "<button>Rerun</button></form>");
    }
    if (can_rerun && !finding->image) {
        begin_form(page, issue, "verify");
        markup(out, "<input name=\"revision\" required aria-label=\"The revision with the fix\" placeholder=\"the "
                    "fix's branch\"><button>Verify</button></form>");
        begin_form(page, issue, "bisect");
        markup(out, "<input name=\"revision\" required aria-label=\"A revision without the leak\" placeholder=\"a good "
                    "revision\"><button>Bisect</button></form>");
    }
    bool is_muted = string_equal(json_get_text(issue, "state"), "muted");
    begin_form(page, issue, is_muted ? "unmute" : "mute");
    if (!is_muted)
        markup(out, "<input name=\"reason\" required aria-label=\"The reason to mute it\" "
                    "placeholder=\"reason\"><select name=\"until\" aria-label=\"For how long\"><option value=\"7d\">a "
                    "week<option value=\"30d\" selected>30 days<option value=\"180d\">half a year</select>");
    markup(out, "<button>%s</button></form></div>", is_muted ? "Unmute" : "Mute");
}

static void add_facts(const Page *page, const json_t *issue) {
    Text *out = page->out;
    markup(out, "<dl class=\"facts\">");
    html_fact(out, "Owner", json_get_text(issue, "owner") ? json_get_text(issue, "owner") : "nobody yet");
    markup(out, "<div><dt>Ticket</dt><dd>");
    inquiry_html_ticket(out, issue);
    markup(out, "%s</dd></div>",
           json_get_text(issue, "ticket")
               ? string_equal(json_get_text(issue, "ticket_status"), "wont_fix") ? " (won't fix)"
                 : string_equal(json_get_text(issue, "ticket_status"), "closed") ? " (closed)"
                                                                                 : ""
           : json_get_text(issue, "ticket_status") ? "on its way"
                                                   : "none");
    html_fact(out, "Occurrences", units_count(json_get_number(issue, "occurrences")).text);
    if (json_get_integer(issue, "devices"))
        html_fact(out, "Lab devices", units_count(json_get_number(issue, "devices")).text);
    if (json_get_integer(issue, "users"))
        html_fact(out, "Users in the field", units_count(json_get_number(issue, "users")).text);
    markup(out, "<div><dt>First seen</dt><dd>");
    page_time(page, json_view_text(issue, "first_seen"));
    markup(out, "</dd></div><div><dt>Last seen</dt><dd>");
    page_time(page, json_view_text(issue, "last_seen"));
    markup(out, "</dd></div></dl>");
    if (string_equal(json_get_text(issue, "state"), "muted")) {
        markup(out, "<p class=\"notice\">Muted until ");
        page_time(page, json_view_text(issue, "muted_until"));
        markup(out, ": %s</p>", json_view_text(issue, "muted_reason"));
    }
}

static bool is_routine(const json_t *event) {
    return string_among(json_view_text(event, "what"), WORDS("known", "seen", "reported"));
}

/* A run of plain sightings makes one row, so that the turns stand out. */
static void add_history(const Page *page, const json_t *events) {
    markup(page->out, "<section><h2>History</h2><table><thead><tr><th>When<th>Commit<th>What<th class=number>Per "
                      "iteration</thead>\n");
    for (size_t i = 0, rows = 0, count; i < json_array_size(events) && rows < SHOWN_EVENTS; i += count, rows++) {
        const json_t *event = json_array_get(events, i);
        AUTO_FREE char *words = lab_event_words(event);
        int64_t inquiry = json_get_integer(event, "inquiry"), run = json_get_integer(event, "run");
        for (count = 1; is_routine(event) && string_equal(json_get_text(json_array_get(events, i + count), "what"),
                                                          json_get_text(event, "what"));)
            count++;
        markup(page->out, "<tr><td>");
        page_time(page, json_view_text(event, "at"));
        markup(page->out, "<td>");
        page_commit(page, json_view_text(event, "commit"));
        if (inquiry || run)
            markup(page->out, "<td><a class=\"row\" href=\"/%s/%lld\">%s</a>", inquiry ? "inquiries" : "runs",
                   (long long)(inquiry ? inquiry : run), words);
        else
            markup(page->out, "<td>%s", words);
        if (count > 1)
            markup(page->out, " <small>and %zu time%s before</small>", count - 1, count == 2 ? "" : "s");
        double rate = json_get_number(event, "bytes_per_iteration");
        markup(page->out, "<td class=number>%s\n", rate > 0 ? units_bytes(rate).text : "");
    }
    markup(page->out, "</table></section>\n");
}

void dashboard_issue(const Page *page, const json_t *issue) {
    const json_t *culprit = json_object_get(issue, "culprit");
    CLEANUP(finding_free) Finding finding = finding_from_json(json_object_get(issue, "finding"));
    Text *out = page->out;
    page_begin(page, json_view_text(issue, "title"), false);
    markup(out, "<section><h1>");
    html_badge(out, json_view_text(issue, "state"));
    markup(out, " %s</h1>", json_view_text(issue, "title"));
    add_facts(page, issue);
    add_actions(page, issue, &finding);
    html_finding(out, &finding);
    if (json_get_text(issue, "rerun"))
        markup(out, "<p class=\"quiet\">To reproduce it</p><pre tabindex=\"0\">%s</pre>",
               json_get_text(issue, "rerun"));
    markup(out, "</section>\n");
    if (json_is_object(culprit)) {
        markup(out,
               "<section><header><h2>The commit that brought it</h2><a class=\"row\" href=\"/inquiries/%lld\">How it "
               "was found</a></header>",
               (long long)json_get_integer(culprit, "inquiry"));
        inquiry_html_commit(out, culprit);
        markup(out, "</section>\n");
    }
    add_history(page, json_object_get(issue, "events"));
    page_end(page);
}
