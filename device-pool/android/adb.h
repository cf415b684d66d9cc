/* A client of the adb server's socket protocol. `server` is HOST:PORT. It never starts or ends the server. */
#pragma once

#include "device-pool/phone/link.h"

typedef struct {
    char *serial, *state, *model; /* only the state "device" is usable; the model may be NULL */
} Attached;

typedef VECTOR(Attached) AttachedList;

/* The short list or the long one. */
void adb_parse_devices(const char *text, AttachedList *out);
void attached_free(AttachedList *list);

Error *adb_list(const char *server, AttachedList *out);
Error *adb_connect(const char *server, const char *address);
Error *adb_disconnect(const char *server, const char *address);
/* Follows the server's list until the device is usable. */
Error *adb_await(const char *server, const char *serial, Deadline deadline);
Link *adb_link(const char *server, const char *serial);
