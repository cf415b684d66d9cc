/* Who may ask. Submitting a job is running code, so a page in somebody's browser must never get to do it. */
#pragma once

#include "orchestrator/api/exchange.h"

#define GUARD_COOKIE "leaklab_pass"

/* Each may be NULL. */
typedef struct {
    const char *host, *origin, *authorization, *cookie;
    bool is_forwarded; /* by a proxy, so it may come from anywhere */
} Credentials;

/* Sets the request's scope. When it may not pass, the response says why. */
bool guard_admit(Service *service, const Endpoint *route, const Credentials *credentials, Request *request,
                 Response *response);
/* SCOPE_NONE for an unknown token. Browsers send a cookie to every port of a host, so it is no token: it opens the
 * pages, and never the API. */
Error *guard_sign_in(Service *service, const char *token, Scope *scope, char **cookie);
