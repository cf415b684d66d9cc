/* The few things that a tracker must do. When to do them is decided once, in tickets.c.
 *
 * A text is a list of blocks, each an object with one of "text", "code" and "link", so that every tracker can keep it
 * as text in its own way. */
#pragma once

#include "orchestrator/notices/courier.h"
#include "scenarios/lab.h"

enum { MOST_PAGES = 50 };

typedef struct TrackerType TrackerType;

typedef struct {
    const TrackerType *type;
    const Tracker *settings;
    Courier courier;
    char *base; /* of the project's or the API's URLs */
} Desk;

typedef struct {
    char *reference, *url;
    const char *status; /* "open", "closed" or "wont_fix" */
} Ticket;

struct TrackerType {
    const char *kind;
    void (*sign_in)(Desk *desk, const char *token);
    /* Leaves the ticket empty when there is none. `since` is when it may have been created, or 0. A search that could
     * not be finished is an error. */
    Error *(*find)(Desk *desk, const char *fingerprint, double since, Ticket *ticket);
    Error *(*create)(Desk *desk, const char *fingerprint, const char *title, const json_t *blocks, Ticket *ticket);
    Error *(*read)(Desk *desk, const char *reference, Ticket *ticket);
    Error *(*set_open)(Desk *desk, const char *reference, bool is_open);
    Error *(*has_comment)(Desk *desk, const char *reference, const char *mark, bool *has);
    Error *(*comment)(Desk *desk, const char *reference, const json_t *blocks);
};

extern const TrackerType GITHUB_TRACKER, GITLAB_TRACKER, JIRA_TRACKER;

/* "Won't Fix", "wontfix", "status::won't do", "not_planned", "Duplicate" and the like. Accepts NULL. */
bool tracker_means_wont_fix(const char *word);
void ticket_free(Ticket *ticket);
