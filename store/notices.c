#include "store/notices.h"

#include "store/connection.h"
#include "store/jobs.h"

enum { STALE_SECONDS = 7 * 86400 };

Error *tickets_want(Store *store, const char *issue, const char *round) {
    return store_do(store, "INSERT INTO tickets (issue, round) VALUES (?, ?) ON CONFLICT DO NOTHING",
                    BINDS(TEXT(issue), TEXT(round)));
}

Error *tickets_count_wanted(Store *store, const char *round, int64_t *count) {
    return store_integer(store, "SELECT count(*) FROM tickets WHERE round = ?", BINDS(TEXT(round)), count);
}

Error *tickets_list(Store *store, json_t **tickets) {
    return store_rows(store,
                      "SELECT tickets.*, lab_now() - sent_at AS sent_since, CASE WHEN due_at <= lab_now() THEN 1 ELSE "
                      "0 END AS is_due FROM tickets ORDER BY failures, issue",
                      NULL, tickets);
}

Error *tickets_begin_creation(Store *store, const json_t *ticket, bool *is_ours) {
    int64_t moved = 0;
    TRY(store_integer(store,
                      "UPDATE tickets SET status = 'unsure', creations = creations + 1, sent_at = lab_now() WHERE "
                      "issue = ? AND creations = ? AND reference IS NULL RETURNING 1",
                      BINDS(TEXT(json_get_text(ticket, "issue")), INTEGER(json_get_integer(ticket, "creations"))),
                      &moved));
    *is_ours = moved;
    return NULL;
}

Error *tickets_save(Store *store, const json_t *ticket) {
    return store_do(store,
                    "UPDATE tickets SET status = ?, tracker = ?, reference = ?, url = ?, told_culprit = ?, checked_at "
                    "= ? WHERE issue = ?",
                    BINDS(TEXT(json_get_text(ticket, "status")), TEXT(json_get_text(ticket, "tracker")),
                          TEXT(json_get_text(ticket, "reference")), TEXT(json_get_text(ticket, "url")),
                          TEXT(json_get_text(ticket, "told_culprit")), REAL(json_get_number(ticket, "checked_at")),
                          TEXT(json_get_text(ticket, "issue"))));
}

Error *tickets_note_failure(Store *store, const char *issue, const char *error, double pause) {
    return store_do(store,
                    "UPDATE tickets SET error = ?1, failures = CASE WHEN ?1 IS NULL THEN 0 ELSE failures + 1 END, "
                    "due_at = lab_now() + ?2 WHERE issue = ?3",
                    BINDS(TEXT(error), REAL(pause), TEXT(issue)));
}

Error *tickets_forget(Store *store, const char *issue) {
    return store_do(store, "DELETE FROM tickets WHERE issue = ? AND status = 'wanted'", BINDS(TEXT(issue)));
}

#define OF_PLAN \
    "kind = 'plan' AND (title = ?2 OR substr(title, 1, length(?2 || ?4)) = ?2 || ?4) AND state || '' = 'done'"

Error *messages_want(Store *store, const char *channel, const char *plan) {
    return store_do(store,
                    "INSERT INTO messages (channel, job_id, plan) SELECT ?1, id, ?2 FROM jobs WHERE " OF_PLAN
                    " AND ended_at > lab_now() - ?3 AND id >= coalesce((SELECT min(job_id) FROM messages WHERE channel "
                    "= ?1 AND plan = ?2), "
                    "(SELECT max(id) FROM jobs WHERE " OF_PLAN ")) ON CONFLICT DO NOTHING",
                    BINDS(TEXT(channel), TEXT(plan), INTEGER(STALE_SECONDS), TEXT(JOB_FOR_A_SPIKE)));
}

Error *messages_want_spikes(Store *store, const char *channel) {
    return store_do(store,
                    "INSERT INTO messages (channel, job_id, plan) SELECT ?, -id, '' FROM spikes WHERE at > lab_now() - "
                    "86400 ON CONFLICT DO NOTHING",
                    BINDS(TEXT(channel)));
}

Error *messages_list_unsent(Store *store, const char *channel, bool with_unsure, json_t **messages) {
    return store_rows(
        store,
        "SELECT job_id, status, failures, CASE WHEN due_at <= lab_now() THEN 1 ELSE 0 END AS is_due FROM messages "
        "WHERE channel = ? AND (status = 'wanted' OR (status = 'unsure' AND ? = 1)) ORDER BY job_id",
        BINDS(TEXT(channel), INTEGER(with_unsure)), messages);
}

Error *messages_move(Store *store, const char *channel, int64_t job_id, const char *from, const char *to,
                     bool *is_ours) {
    int64_t moved = 0;
    TRY(store_integer(store,
                      "UPDATE messages SET status = ? WHERE channel = ? AND job_id = ? AND status = ? RETURNING 1",
                      BINDS(TEXT(to), TEXT(channel), INTEGER(job_id), TEXT(from)), &moved));
    *is_ours = moved;
    return NULL;
}

Error *messages_note_failure(Store *store, const char *channel, int64_t job_id, const char *error, double pause) {
    return store_do(store,
                    "UPDATE messages SET error = ?, failures = failures + 1, due_at = lab_now() + ? WHERE channel = ? "
                    "AND job_id = ?",
                    BINDS(TEXT(error), REAL(pause), TEXT(channel), INTEGER(job_id)));
}

Error *holds_set(Store *store, const char *channel, double seconds) {
    return store_do(store,
                    "INSERT INTO holds (channel, until_at) VALUES (?, lab_now() + ?) ON CONFLICT (channel) DO UPDATE "
                    "SET until_at = excluded.until_at",
                    BINDS(TEXT(channel), REAL(seconds)));
}

Error *holds_get(Store *store, const char *channel, int64_t *seconds) {
    *seconds = 0;
    return store_integer(store, "SELECT until_at - lab_now() + 1 FROM holds WHERE channel = ? AND until_at > lab_now()",
                         BINDS(TEXT(channel)), seconds);
}

/* A digest that may or may not have arrived stops mattering after a day. */
Error *notices_backlog(Store *store, json_t **rows) {
    return store_rows(
        store,
        "SELECT 'tickets' AS channel, issue AS subject, error FROM tickets WHERE error IS NOT NULL UNION ALL "
        "SELECT channel, plan, error FROM messages WHERE error IS NOT NULL AND status <> 'sent' AND due_at > lab_now() "
        "- 86400",
        NULL, rows);
}
