/* The outbox: tickets and digests, and how far each has got. Every step is stored before it is sent. */
#pragma once

#include "store/store.h"

/* Does nothing for an issue that has one. */
Error *tickets_want(Store *store, const char *issue, const char *round);
Error *tickets_count_wanted(Store *store, const char *round, int64_t *count);
/* All of them, with the columns of the table and "is_due". */
Error *tickets_list(Store *store, json_t **tickets);
/* Marks it as unsure, unless another sender has done so since it was read. */
Error *tickets_begin_creation(Store *store, const json_t *ticket, bool *is_ours);
/* Stores "status", "tracker", "reference", "url", "told_culprit" and "checked_at". */
Error *tickets_save(Store *store, const json_t *ticket);
/* No error clears its failures. */
Error *tickets_note_failure(Store *store, const char *issue, const char *error, double pause);
Error *tickets_forget(Store *store, const char *issue);

/* Adds a digest for each job of the plan that has ended since the last one, or for the latest if there never was one.
 */
Error *messages_want(Store *store, const char *channel, const char *plan);
/* Adds an alert for each spike of the last day, with the negative of its id as "job_id". */
Error *messages_want_spikes(Store *store, const char *channel);
/* Alerts, then digests oldest first: "job_id", "status", "failures" and "is_due". */
Error *messages_list_unsent(Store *store, const char *channel, bool with_unsure, json_t **messages);
/* `is_ours` is false when it no longer had the status `from`. */
Error *messages_move(Store *store, const char *channel, int64_t job_id, const char *from, const char *to,
                     bool *is_ours);
Error *messages_note_failure(Store *store, const char *channel, int64_t job_id, const char *error, double pause);

Error *holds_set(Store *store, const char *channel, double seconds);
/* The seconds that are left; 0 or less for none. */
Error *holds_get(Store *store, const char *channel, int64_t *seconds);
/* What could not be delivered: "channel", "subject" and "error". */
Error *notices_backlog(Store *store, json_t **rows);
