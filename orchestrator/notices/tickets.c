/* Brings each ticket in line with its issue. Creating is the one step that cannot be repeated: it is stored as unsure
 * first, and after an unknown outcome the tracker gets time to settle, and is searched. */
#include "base/secrets.h"
#include "orchestrator/notices/deliver.h"
#include "orchestrator/notices/tracker.h"
#include "orchestrator/triage/triage.h"
#include "reports/ticket_text.h"
#include "store/notices.h"

#include <ctype.h>

static const char CHANNEL[] = "tickets";

typedef struct {
    const Delivery *delivery;
    Desk *desk;
    json_t *row, *issue;
    double last_seen;
    const char *fingerprint, *culprit;
    bool is_fixed;
} Case;

bool tracker_means_wont_fix(const char *word) {
    AUTO_TEXT Text letters = {0};
    for (; word && *word; word++)
        if (isalpha((unsigned char)*word))
            text_add_char(&letters, (char)tolower((unsigned char)*word));
    for (const char *const *ending =
             WORDS("wontfix", "wontdo", "willnotfix", "notplanned", "duplicate", "declined", "rejected");
         *ending; ending++)
        if (string_ends(text_string(&letters), *ending))
            return true;
    return false;
}

void ticket_free(Ticket *ticket) {
    free(ticket->reference);
    free(ticket->url);
    *ticket = (Ticket){0};
}

static char *name_of(const Tracker *tracker) {
    char *name = string_format("%s %s %s", tracker->kind, tracker->url, tracker->project);
    secrets_redact(&name);
    return name;
}

static Error *save(const Case *of, const char *status, const char *deed) {
    json_put_text(of->row, "status", status);
    json_object_set_new(of->row, "checked_at", json_real(of->last_seen));
    TRY(tickets_save(of->delivery->store, of->row));
    if (!deed)
        return NULL;
    AUTO_FREE char *detail = string_format("%s %s", json_view_text(of->row, "reference"), deed);
    delivery_note(of->delivery, false, NULL, "issue %s: ticket %s", of->fingerprint, detail);
    return issues_add_event(of->delivery->store, &(IssueEvent){of->fingerprint, "ticket", .detail = detail}, NULL);
}

static Error *adopt(const Case *of, const Ticket *ticket, const char *deed) {
    AUTO_FREE char *tracker = name_of(of->desk->settings);
    bool is_link = ticket->url && (string_starts(ticket->url, "https://") || string_starts(ticket->url, "http://"));
    json_put_text(of->row, "tracker", tracker);
    json_put_text(of->row, "reference", ticket->reference);
    json_put_text(of->row, "url", is_link ? ticket->url : NULL);
    return save(of, ticket->status, deed);
}

static Error *create(const Case *of, const char *title, const json_t *blocks) {
    Desk *desk = of->desk;
    CLEANUP(ticket_free) Ticket ticket = {0};
    bool is_unsure = string_equal(json_get_text(of->row, "status"), "unsure"), is_ours = false;
    TRY(desk->type->find(desk, of->fingerprint, is_unsure ? json_get_number(of->row, "sent_at") : 0, &ticket));
    if (ticket.reference)
        return adopt(of, &ticket, "found");
    if (is_unsure && json_get_number(of->row, "sent_since") < desk->settings->settle_seconds)
        return error_new(
            ERROR_FAILED,
            "its creation had no answer, and the tracker's search may lag; waiting before it is sent again");
    if (of->is_fixed)
        return save(of, "wanted", NULL);
    TRY(tickets_begin_creation(of->delivery->store, of->row, &is_ours));
    if (!is_ours)
        return NULL;
    json_put_text(of->row, "told_culprit", of->culprit);
    TRY(save(of, "unsure", NULL));
    Error *error = desk->type->create(desk, of->fingerprint, title, blocks, &ticket);
    if (error && !desk->courier.may_have_arrived)
        error_free(save(of, "wanted", NULL));
    return error ? error : adopt(of, &ticket, "created");
}

/* A comment ends in a mark, by which one whose reply was lost is found. */
static Error *say(const Case *of, TicketNews news) {
    const char *reference = json_view_text(of->row, "reference");
    AUTO_FREE char *mark = ticket_news_mark(of->issue, news);
    AUTO_JSON json_t *blocks = ticket_news(of->issue, news, of->delivery->lab->public_url);
    bool is_said = false;
    TRY(of->desk->type->has_comment(of->desk, reference, mark, &is_said));
    return is_said ? NULL : of->desk->type->comment(of->desk, reference, blocks);
}

/* A ticket that a person has closed is reopened only when a later run still shows the leak. */
static Error *update(const Case *of) {
    const char *reference = json_view_text(of->row, "reference");
    CLEANUP(ticket_free) Ticket ticket = {0};
    TRY(of->desk->type->read(of->desk, reference, &ticket));
    bool is_open = string_equal(ticket.status, "open"),
         was_closed = string_equal(json_get_text(of->row, "status"), "closed");
    if (string_equal(ticket.status, "wont_fix"))
        return save(of, ticket.status,
                    string_equal(json_get_text(of->row, "status"), "wont_fix")
                        ? NULL
                        : "is marked as won't-fix, and is left alone");
    if (of->is_fixed) {
        TRY(say(of, NEWS_FIXED));
        TRY(is_open ? of->desk->type->set_open(of->desk, reference, false) : NULL);
        return save(of, "closed", "closed");
    }
    if (!is_open && !was_closed)
        return save(of, "closed", "was closed by somebody, though the leak is open");
    bool tells_culprit = of->culprit && !string_equal(of->culprit, json_get_text(of->row, "told_culprit"));
    TRY(was_closed || tells_culprit ? say(of, was_closed ? NEWS_RETURNED : NEWS_CULPRIT) : NULL);
    TRY(is_open ? NULL : of->desk->type->set_open(of->desk, reference, true));
    json_put_text(of->row, "told_culprit", of->culprit);
    return save(of, "open", was_closed ? "reopened" : tells_culprit ? "told of the culprit" : NULL);
}

static bool needs_update(const Case *of) {
    const char *status = json_view_text(of->row, "status");
    if (of->is_fixed)
        return string_equal(status, "open");
    return of->last_seen > json_get_number(of->row, "checked_at") ||
           (string_equal(status, "open") && of->culprit &&
            !string_equal(of->culprit, json_get_text(of->row, "told_culprit")));
}

static Error *sign_in(const Delivery *delivery, Desk *desk) {
    AUTO_FREE char *token = NULL;
    TRY(desk->base ? NULL : secret_read(&desk->settings->token, delivery->lab->folder, &token));
    if (token)
        desk->type->sign_in(desk, token);
    return NULL;
}

static Error *act(const Case *of) {
    bool exists = json_get_text(of->row, "reference") != NULL;
    AUTO_FREE char *title = ticket_title(of->issue);
    AUTO_JSON json_t *blocks = ticket_body(of->issue, of->delivery->lab->public_url);
    if (of->delivery->is_dry) {
        AUTO_FREE char *body = exists ? NULL : ticket_markdown(blocks);
        delivery_note(of->delivery, false, body, "issue %s: would %s: %s", of->fingerprint,
                      !exists        ? "create a ticket"
                      : of->is_fixed ? "close its ticket"
                                     : "see that its ticket is open",
                      title);
        return NULL;
    }
    TRY(sign_in(of->delivery, of->desk));
    return exists ? update(of) : create(of, title, blocks);
}

/* The last sighting that counts for the ticket: a plan's, if a plan watches the issue. */
static Error *tend(const Delivery *delivery, Desk *desk, json_t *row, bool *must_stop) {
    AUTO_JSON json_t *issue = NULL;
    AUTO_FREE char *tracker = name_of(desk->settings);
    TRY(issues_look_up(delivery->store, json_view_text(row, "issue"), &issue));
    Case of = {delivery,
               desk,
               row,
               issue,
               json_get_number(issue, "counted_at"),
               json_view_text(issue, "fingerprint"),
               json_get_text(json_object_get(issue, "culprit"), "commit"),
               string_equal(json_get_text(issue, "state"), "fixed")};
    bool exists = json_get_text(row, "reference") != NULL;
    triage_present(issue);
    if (of.is_fixed && string_equal(json_get_text(row, "status"), "wanted"))
        return tickets_forget(delivery->store, of.fingerprint);
    if (string_equal(json_get_text(issue, "state"), "muted") ||
        (exists && (!string_equal(json_get_text(row, "tracker"), tracker) || !needs_update(&of))))
        return json_get_text(row, "error") ? tickets_note_failure(delivery->store, of.fingerprint, NULL, 0) : NULL;
    if (!json_get_integer(row, "is_due") && !delivery->is_dry) {
        delivery_note(delivery, true, NULL, "issue %s: its ticket waits, after: %s", of.fingerprint,
                      json_view_text(row, "error"));
        return NULL;
    }
    TRY(delivery_is_held(delivery, CHANNEL, must_stop));
    AUTO_ERROR Error *error = *must_stop ? NULL : act(&of);
    if (*must_stop || delivery->is_dry)
        return NULL;
    if (error) {
        secrets_redact(&error->message);
        delivery_note(delivery, true, NULL, "issue %s: %s: %s", of.fingerprint, desk->type->kind, error->message);
        *must_stop = error->kind != ERROR_FAILED || desk->courier.hold_seconds > 0;
        TRY(desk->courier.hold_seconds > 0 ? holds_set(delivery->store, CHANNEL, desk->courier.hold_seconds) : NULL);
    }
    return tickets_note_failure(delivery->store, of.fingerprint, error ? error->message : NULL,
                                error ? courier_pause(desk->settings->retry_seconds, json_get_integer(row, "failures"))
                                      : 0);
}

static void desk_free(Desk *desk) {
    courier_free(&desk->courier);
    free(desk->base);
}

Error *deliver_tickets(const Delivery *delivery) {
    const Tracker *settings = &delivery->lab->tracker;
    CLEANUP(desk_free)
    Desk desk = {string_equal(settings->kind, "github")   ? &GITHUB_TRACKER
                 : string_equal(settings->kind, "gitlab") ? &GITLAB_TRACKER
                                                          : &JIRA_TRACKER,
                 settings};
    AUTO_JSON json_t *rows = NULL;
    bool must_stop = false;
    TRY(tickets_list(delivery->store, &rows));
    for (size_t i = 0; i < json_array_size(rows) && !must_stop; i++)
        TRY(tend(delivery, &desk, json_array_get(rows, i), &must_stop));
    return NULL;
}
