/* Non-blocking stream sockets on this host. */
#pragma once

#include "base/waiting.h"

/* A loopback port that was free a moment ago. */
Error *net_free_port(int *port);
/* `host` is a numeric address, in brackets or not. */
Error *net_connect(const char *host, int port, Deadline deadline, int *fd);
Error *net_connect_unix(const char *path, int *fd);
Error *net_send(int fd, const void *bytes, size_t length, Deadline deadline);
