/* What a job needs, and what a worker offers, both as JSON.
 *
 * A need has "on": "host" for a slot of a host, "device", or "plan" for a job that only submits others. With "local" it
 * must run on the service's own host. A device's need has the keys of a scenario's choice, and in "not" the seats that
 * have failed it. */
#pragma once

#include "device-pool/pool/inventory.h"

typedef struct {
    char *text; /* as the queue spells it */
    json_t *json;
    Platform platform; /* PLATFORM_PROCESS for any device */
    DeviceChoice choice;
} Need;

json_t *need_of_choice(const Scenario *scenario, const DeviceChoice *choice, bool is_local);
/* `text` may be NULL. Borrows neither. */
Need need_read(const json_t *json, const char *text);
Error *need_check(const json_t *json);
bool need_is_on(const Need *need, const char *place);
bool need_fits(const Need *need, const Device *device, const char *seat);
/* The same, for a device as it is stored. */
bool need_fits_listed(const Need *need, const json_t *listed);
/* "an android device (Pixel 7)" */
char *need_spell(const Need *need);
void need_free(Need *need);

/* As a worker reports it. A device of a farm has one seat, however many workers see it. */
json_t *offer_of_device(const Device *device, const char *worker);
/* Only what a choice looks at. */
Device offer_read(const json_t *listed);
/* One choice for each scan of a matrix, by the devices that the whole lab knows. */
void needs_expand(const json_t *listed, Platform platform, const DeviceChoices *wanted, DeviceChoices *out);
