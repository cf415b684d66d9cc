/* Sends what the outbox has due. What fails stays there, and is tried again later. */
#pragma once

#include "scenarios/lab.h"
#include "store/store.h"

/* `deeds` gets an object for each thing done or tried: "text", "failed", and in a dry run the "body". */
Error *deliver_notices(Store *store, const Lab *lab, bool is_dry, json_t *deeds);
/* Asks for tickets for the most urgent issues that have none, up to the cap. `left_out` counts the others. */
Error *deliver_want_tickets(Store *store, const Lab *lab, const char *round, int64_t *left_out);

/* For the files of this folder. */
typedef struct {
    Store *store;
    const Lab *lab;
    bool is_dry;
    json_t *deeds;
} Delivery;

/* `body` may be NULL. */
void delivery_note(const Delivery *delivery, bool has_failed, const char *body, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Notes it, if the channel has asked for a pause. */
Error *delivery_is_held(const Delivery *delivery, const char *channel, bool *is_held);
Error *deliver_tickets(const Delivery *delivery);
Error *deliver_digests(const Delivery *delivery, const Chat *chat);
