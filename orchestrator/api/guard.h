/* Who may ask. Submitting a job is running code, so a page in somebody's browser must never get to do it. */
#pragma once

#include "orchestrator/api/exchange.h"

#define GUARD_COOKIE "leaklab_pass"
enum { GUARD_SESSION_SECONDS = 30 * 86400 };

/* Each may be NULL. */
typedef struct {
    const char *host, *origin, *authorization, *cookie;
} Credentials;

/* Sets the request's scope. When it may not pass, the response says why. */
bool guard_admit(Service *service, const Endpoint *route, const Credentials *credentials, Request *request,
                 Response *response);
/* Opens a session. `cookie` stays NULL for a token that is unknown or may not read. Browsers send a cookie to every
 * port of a host, so it is no token: it opens the pages, and never the API. */
Error *guard_sign_in(Service *service, const char *token, char **cookie);
/* A code that signs in as the home's admin. It ends up in logs, so it works once, and for an hour. */
Error *guard_invite(Service *service, char **code);
Error *guard_accept_invitation(Service *service, const char *code, char **cookie);
Error *guard_sign_out(Service *service, const Request *request);
