/* Asks a lab: the one at --server, else the service of this home, else, while none runs, the home's store itself. */
#pragma once

#include "base/http.h"
#include "orchestrator/cli/lab_option.h"

#define SERVER_OPTION \
    { "server", "URL", "another lab's service (default: $LEAKLAB_SERVER); its token is in $LEAKLAB_TOKEN", 0 }
/* In a home: held while its service runs, and where that service is. */
#define SERVICE_LOCK "service.lock"
#define SERVICE_ADDRESS "service.json"
#define SERVICE_TOKEN "token"

typedef struct {
    const Arguments *arguments;
    HttpClient *http;
    Lab lab;
    Store *store;
    bool is_served; /* the last answer came from a service */
} Client;

/* Takes `body`, which may be NULL. It tries again for a while, so every request must be safe to repeat. */
Error *client_ask(Client *client, const char *method, const char *target, json_t *body, json_t **reply);
/* Posts the file's bytes, once, and only to a service. `reply` may stay NULL. */
Error *client_post_file(Client *client, const char *target, const char *path, long *status, json_t **reply);
void client_close(Client *client);
