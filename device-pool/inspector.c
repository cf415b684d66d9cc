#include "device-pool/inspector.h"

#include "base/files.h"
#include "base/websocket.h"

#include <fcntl.h>

static const double SNAPSHOT_SECONDS = 900;

struct Inspector {
    WebSocket *socket;
    InspectorListener *listener;
    void *context;
    json_int_t last_sent, last_answered;
    json_t *replies; /* by id, for the calls that are waiting */
    int snapshot_fd;
    Error *snapshot_error;
};

static void keep_chunk(Inspector *inspector, const json_t *chunk) {
    if (inspector->snapshot_fd >= 0 && !inspector->snapshot_error)
        inspector->snapshot_error =
            file_write_all(inspector->snapshot_fd, json_string_value(chunk), json_string_length(chunk));
}

static void on_message(void *context, const char *text, size_t length) {
    Inspector *inspector = context;
    AUTO_JSON json_t *message = NULL;
    Error *unreadable = json_parse(text, length, &message);
    if (unreadable && inspector->snapshot_fd >= 0 && !inspector->snapshot_error)
        inspector->snapshot_error = unreadable; /* it may have been a part of the snapshot */
    else
        error_free(unreadable);
    const json_t *id = json_object_get(message, "id"), *parameters = json_object_get(message, "params");
    const char *method = json_string_value(json_object_get(message, "method"));
    if (id) {
        AUTO_FREE char *key = string_format("%lld", json_integer_value(id));
        inspector->last_answered = MAX(inspector->last_answered, json_integer_value(id));
        if (json_object_get(inspector->replies, key))
            json_object_set(inspector->replies, key, message);
    } else if (string_equal(method, "HeapProfiler.addHeapSnapshotChunk")) {
        keep_chunk(inspector, json_object_get(parameters, "chunk"));
    } else if (method) {
        inspector->listener(inspector->context, method, parameters);
    }
}

Error *inspector_open(const char *host, int port, const char *path, InspectorListener *listener, void *context,
                      Inspector **out) {
    Inspector *inspector = memory_zeroed(1, sizeof *inspector);
    *inspector = (Inspector){.listener = listener, .context = context, .replies = json_object(), .snapshot_fd = -1};
    Error *error = websocket_open(host, port, path, on_message, inspector, &inspector->socket);
    if (error)
        inspector_free(inspector);
    else
        *out = inspector;
    return error;
}

static Error *await_reply(Inspector *inspector, const char *key, Deadline deadline, json_t **result) {
    while (json_is_null(json_object_get(inspector->replies, key))) {
        if (!websocket_is_open(inspector->socket))
            return error_new(ERROR_FAILED, "the connection is closed");
        if (deadline_passed(deadline))
            return deadline_error(deadline, "answer");
        TRY(wait_briefly(NULL, 0, deadline));
    }
    const json_t *reply = json_object_get(inspector->replies, key), *refusal = json_object_get(reply, "error");
    if (refusal) {
        AUTO_FREE char *message = json_require_text(refusal, "message");
        return error_new(ERROR_FAILED, "refused: %s", message);
    }
    if (result)
        *result = json_incref(json_object_get(reply, "result"));
    return NULL;
}

static Error *send_request(Inspector *inspector, const char *method, json_t *parameters, Deadline deadline) {
    AUTO_JSON json_t *request =
        json_pack("{s:I, s:s, s:o*}", "id", ++inspector->last_sent, "method", method, "params", parameters);
    AUTO_FREE char *text = json_spell(request);
    return websocket_send(inspector->socket, text, deadline);
}

void inspector_notify(Inspector *inspector, const char *method, json_t *parameters) {
    error_free(send_request(inspector, method, parameters, deadline_in(0)));
}

Error *inspector_call(Inspector *inspector, const char *method, json_t *parameters, double seconds, json_t **result) {
    Deadline deadline = deadline_in(seconds);
    AUTO_FREE char *key = string_format("%lld", inspector->last_sent + 1);
    json_object_set_new(inspector->replies, key, json_null());
    Error *error = send_request(inspector, method, parameters, deadline);
    if (!error)
        error = await_reply(inspector, key, deadline, result);
    json_object_del(inspector->replies, key);
    return error && error->kind == ERROR_INTERRUPTED ? error : error_prefix(error, "the inspector, on %s", method);
}

bool inspector_is_behind(const Inspector *inspector) {
    return inspector->last_answered < inspector->last_sent && websocket_is_open(inspector->socket);
}

Error *inspector_exception(const json_t *result) {
    const json_t *thrown = json_object_get(result, "result");
    if (!json_object_get(result, "exceptionDetails"))
        return NULL;
    AUTO_FREE char *description = json_require_text(thrown, json_get_text(thrown, "value") ? "value" : "description");
    return error_new(ERROR_FAILED, "the script threw %.*s", (int)strcspn(description, "\n"), description);
}

Error *inspector_evaluate(Inspector *inspector, const char *expression, double seconds, json_t **value) {
    AUTO_JSON json_t *result = NULL;
    json_t *parameters = json_pack("{s:o, s:b, s:b, s:b}", "expression", json_text(expression), "includeCommandLineAPI",
                                   true, "returnByValue", true, "silent", true);
    TRY(inspector_call(inspector, "Runtime.evaluate", parameters, seconds, &result));
    TRY(inspector_exception(result));
    *value = json_incref(json_object_get(json_object_get(result, "result"), "value"));
    return NULL;
}

Error *inspector_take_snapshot(Inspector *inspector, const char *path) {
    inspector->snapshot_fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (inspector->snapshot_fd < 0)
        return error_system(ERROR_FAILED, "cannot write %s", path);
    Error *error = inspector_call(inspector, "HeapProfiler.takeHeapSnapshot", NULL, SNAPSHOT_SECONDS, NULL);
    file_close_at(&inspector->snapshot_fd);
    if (error)
        error_free(inspector->snapshot_error);
    else
        error = error_prefix(inspector->snapshot_error, "%s", path);
    inspector->snapshot_error = NULL;
    return error;
}

void inspector_hang_up(Inspector *inspector) {
    websocket_hang_up(inspector->socket);
}

void inspector_free(Inspector *inspector) {
    if (!inspector)
        return;
    websocket_free(inspector->socket);
    json_decref(inspector->replies);
    free(inspector);
}
