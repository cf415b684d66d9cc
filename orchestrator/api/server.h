/* HTTP on the service's libuv loop, through libmicrohttpd. */
#pragma once

#include "orchestrator/api/exchange.h"

typedef struct Server Server;

/* `address` is HOST:PORT, or NULL for the default. `url` is where this host reaches it. */
Error *server_start(uv_loop_t *loop, Service *service, const char *address, Server **out, char **url);
/* The loop then frees it. Accepts NULL. */
void server_stop(Server *server);
