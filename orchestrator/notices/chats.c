/* Each plan's digest and each spike's alert, to Slack, Feishu, DingTalk or a plain webhook.
 *
 * A chat cannot be asked whether it has a message, so one whose answer was lost is not sent again. A webhook gets it
 * again, under the same Idempotency-Key. */
#include "base/crypto.h"
#include "base/escape.h"
#include "base/secrets.h"
#include "orchestrator/notices/courier.h"
#include "orchestrator/notices/deliver.h"
#include "orchestrator/plans/digest.h"
#include "reports/documents.h"
#include "reports/spike.h"
#include "reports/ticket_text.h"
#include "store/field.h"
#include "store/notices.h"

/* Slack and Feishu read <...> as a mention or a link. */
static json_t *without_tags(const char *text, bool knows_entities) {
    AUTO_TEXT Text safe = {0};
    for (; *text; text++) {
        if (*text == '<')
            text_add(&safe, knows_entities ? "&lt;" : "‹");
        else if (knows_entities && strchr("&>", *text))
            text_add(&safe, *text == '&' ? "&amp;" : "&gt;");
        else
            text_add_char(&safe, *text);
    }
    return json_text(text_string(&safe));
}

static json_t *for_feishu(const char *text, const char *secret) {
    json_t *body = json_pack("{s:s, s:{s:o}}", "msg_type", "text", "content", "text", without_tags(text, false));
    AUTO_FREE char *now = string_format("%.0f", clock_epoch()),
                   *key = secret ? string_format("%s\n%s", now, secret) : NULL,
                   *sign = key ? crypto_sign(key, "") : NULL;
    json_put_text(body, "timestamp", sign ? now : NULL);
    json_put_text(body, "sign", sign);
    return body;
}

static void sign_for_dingtalk(Text *url, const char *secret) {
    AUTO_FREE char *now = string_format("%.0f", 1000 * clock_epoch()), *message = string_format("%s\n%s", now, secret),
                   *sign = crypto_sign(secret, message);
    text_addf(url, "%ctimestamp=%s&sign=", strchr(text_string(url), '?') ? '&' : '?', now);
    escape_url(url, sign);
}

/* Feishu and DingTalk report a failure inside a 200. */
static Error *check_answer(const Chat *chat, const json_t *reply) {
    const char *key = string_equal(chat->kind, "feishu") ? "code" : "errcode";
    const json_t *code =
        json_object_get(reply, key) ? json_object_get(reply, key) : json_object_get(reply, "StatusCode");
    return json_is_integer(code) && !json_integer_value(code)
               ? NULL
               : error_new(ERROR_FAILED, "%s %lld: %.200s", key, (long long)json_integer_value(code),
                           json_view_text(reply, json_get_text(reply, "msg") ? "msg" : "errmsg"));
}

static Error *post(const Delivery *delivery, const Chat *chat, const json_t *digest, const char *text,
                   Courier *courier) {
    AUTO_FREE char *address = NULL, *secret = NULL;
    AUTO_TEXT Text url = {0};
    AUTO_JSON json_t *reply = NULL;
    TRY(secret_read(&chat->url, delivery->lab->folder, &address));
    TRY(chat->secret.place ? secret_read(&chat->secret, delivery->lab->folder, &secret) : NULL);
    text_add(&url, address);
    if (string_equal(chat->kind, "slack"))
        return courier_send(
            courier, "POST", address,
            json_pack("{s:o, s:b, s:b}", "text", without_tags(text, true), "mrkdwn", false, "unfurl_links", false),
            NULL);
    if (string_equal(chat->kind, "webhook")) {
        json_t *body = json_deep_copy(digest);
        json_put_text(body, "text", text);
        AUTO_FREE char *spelt = json_spell(body), *sign = secret ? crypto_sign(secret, spelt) : NULL;
        const char *subject = json_object_get(digest, "spike") ? "spike" : "job";
        strings_addf(&courier->headers, "Idempotency-Key: leaklab-%s-%lld", subject,
                     (long long)json_get_integer(digest, subject));
        if (sign)
            strings_addf(&courier->headers, "X-Leaklab-Signature: %s", sign);
        return courier_send(courier, "POST", address, body, NULL);
    }
    bool is_feishu = string_equal(chat->kind, "feishu");
    if (secret && !is_feishu)
        sign_for_dingtalk(&url, secret);
    TRY(courier_send(courier, "POST", text_string(&url),
                     is_feishu ? for_feishu(text, secret)
                               : json_pack("{s:s, s:{s:o}}", "msgtype", "text", "text", "content", json_text(text)),
                     &reply));
    return check_answer(chat, reply);
}

static char *name_of(int64_t job_id) {
    return string_format("%s %lld", job_id < 0 ? "the alert of spike" : "the digest of job", llabs(job_id));
}

static Error *load(const Delivery *delivery, int64_t job_id, json_t **document, char **text) {
    AUTO_JSON json_t *spikes = NULL;
    TRY(job_id < 0 ? spikes_list(delivery->store, -job_id, INT16_MAX, &spikes)
                   : digest_of_job(delivery->store, job_id, document));
    if (spikes) {
        *document = document_new();
        json_object_update(*document, json_array_get(spikes, 0));
    }
    *text = (spikes ? spike_text : digest_text)(*document, delivery->lab->public_url);
    return NULL;
}

static Error *send_digest(const Delivery *delivery, const Chat *chat, const json_t *row, bool *must_stop) {
    int64_t job_id = json_get_integer(row, "job_id");
    AUTO_JSON json_t *digest = NULL;
    CLEANUP(courier_free) Courier courier = {0};
    bool is_ours = false;
    AUTO_FREE char *text = NULL, *name = name_of(job_id);
    TRY(load(delivery, job_id, &digest, &text));
    if (delivery->is_dry) {
        delivery_note(delivery, false, text, "%s: would send %s", chat->name, name);
        return NULL;
    }
    TRY(messages_move(delivery->store, chat->name, job_id, json_view_text(row, "status"), "unsure", &is_ours));
    if (!is_ours)
        return NULL;
    AUTO_ERROR Error *error = post(delivery, chat, digest, text, &courier);
    /* A server that answers with an error of its own has not posted it. A gateway that gave up cannot know. */
    bool is_unsure =
        error && courier.may_have_arrived && (courier.response.status < 500 || courier.response.status == 504);
    TRY(is_unsure ? NULL
                  : messages_move(delivery->store, chat->name, job_id, "unsure", error ? "wanted" : "sent", &is_ours));
    delivery_note(delivery, error != NULL, NULL, "%s: %s %s%s", chat->name, name,
                  !error      ? "is sent"
                  : is_unsure ? "may not have arrived: "
                              : "failed: ",
                  error ? error->message : "");
    if (!error)
        return NULL;
    *must_stop = true;
    secrets_redact(&error->message);
    TRY(courier.hold_seconds > 0 ? holds_set(delivery->store, chat->name, courier.hold_seconds) : NULL);
    return messages_note_failure(delivery->store, chat->name, job_id, error->message,
                                 courier_pause(chat->retry_seconds, json_get_integer(row, "failures")));
}

Error *deliver_digests(const Delivery *delivery, const Chat *chat) {
    AUTO_JSON json_t *rows = NULL;
    bool must_stop = false;
    vector_each (plan, &delivery->lab->plans)
        TRY(!chat->plans.count || strings_contain(&chat->plans, plan->name)
                ? messages_want(delivery->store, chat->name, plan->name)
                : NULL);
    TRY(messages_want_spikes(delivery->store, chat->name));
    TRY(messages_list_unsent(delivery->store, chat->name, string_equal(chat->kind, "webhook"), &rows));
    TRY(json_array_size(rows) ? delivery_is_held(delivery, chat->name, &must_stop) : NULL);
    for (size_t i = 0; i < json_array_size(rows) && !must_stop; i++) {
        const json_t *row = json_array_get(rows, i);
        AUTO_FREE char *name = name_of(json_get_integer(row, "job_id"));
        if (json_get_integer(row, "is_due") || delivery->is_dry)
            TRY(send_digest(delivery, chat, row, &must_stop));
        else
            delivery_note(delivery, true, NULL, "%s: %s waits for its next try", chat->name, name);
    }
    return NULL;
}
