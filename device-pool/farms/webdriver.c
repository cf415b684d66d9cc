#include "device-pool/farms/webdriver.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/files.h"
#include "base/http.h"

/* Commands have their own, shorter limits at the endpoint; a phone's dump is the longest. */
static const double CALL_SECONDS = 660, OPEN_SECONDS = 300, BRIEF_SECONDS = 15;

struct WebDriver {
    HttpClient *http;
    char *url, *id;
    int debug_port;
    bool is_lost;
};

/* The error's name decides, since endpoints differ in the status that they give it. */
static Error *exchange(WebDriver *session, const char *method, const char *path, json_t *body, double seconds,
                       json_t **value) {
    WITHOUT_TICK;
    AUTO_FREE char *url = string_format("%s%s", session->url, path);
    AUTO_JSON json_t *reply = NULL;
    long status = 0;
    Error *error = http_send_json(session->http, method, url, NULL, body, deadline_in(seconds), &status, &reply);
    json_t *result = json_object_get(reply, "value");
    const char *name = status >= 400 ? json_get_text(result, "error") : NULL;
    session->is_lost |= (error && error->kind != ERROR_INTERRUPTED) || string_equal(name, "invalid session id");
    TRY(error_prefix(error, "the WebDriver endpoint %s", session->url));
    if (name) {
        AUTO_FREE char *message = string_until(json_get_text(result, "message"), "\n");
        return error_new(ERROR_FAILED, "the WebDriver endpoint says %s: %s", name, message ? message : "");
    }
    if (status >= 400 || !result)
        return error_new(ERROR_FAILED, "%s answers with status %ld and not as WebDriver does", session->url, status);
    if (value)
        *value = json_incref(result);
    return NULL;
}

static WebDriver *session_new(const char *url, const char *id) {
    WebDriver *session = memory_zeroed(1, sizeof *session);
    *session = (WebDriver){http_client_new(), string_copy(url), string_copy(id)};
    return session;
}

Error *webdriver_probe(const char *url) {
    WebDriver *session = session_new(url, NULL);
    AUTO_JSON json_t *status = NULL;
    Error *error = exchange(session, "GET", "/status", NULL, BRIEF_SECONDS, &status);
    webdriver_close(session);
    return error || !json_is_false(json_object_get(status, "ready")) ? error
                                                                     : error_new(ERROR_FAILED, "%s is not ready", url);
}

static bool is_on_this_host(const char *url) {
    AUTO_FREE char *authority = string_until(string_after(url, "://"), "/");
    return authority && (string_starts(authority, "127.0.0.1:") || string_starts(authority, "localhost:"));
}

Error *webdriver_open(const char *url, json_t *capabilities, WebDriver **out) {
    WebDriver *session = session_new(url, NULL);
    AUTO_JSON json_t *granted = NULL;
    Error *error =
        exchange(session, "POST", "/session", json_pack("{s:{s:o}}", "capabilities", "alwaysMatch", capabilities),
                 OPEN_SECONDS, &granted);
    if (!error && !(session->id = json_copy_text(granted, "sessionId")))
        error = error_new(ERROR_FAILED, "%s opened no session", url);
    if (error) {
        webdriver_close(session);
        return error;
    }
    /* Behind a grid or a tunnel, the browser's "localhost" is another host. */
    const json_t *features = json_object_get(granted, "capabilities");
    double port =
        string_number_after(json_get_text(json_object_get(features, "goog:chromeOptions"), "debuggerAddress"), ":");
    const char *profile = json_get_text(json_object_get(features, "chrome"), "userDataDir");
    session->debug_port =
        is_on_this_host(url) && profile && folder_exists(profile) && port > 0 && port <= UINT16_MAX ? (int)port : 0;
    *out = session;
    return NULL;
}

static char *session_path(const WebDriver *session, const char *path) {
    Text whole = {0};
    text_add(&whole, "/session/");
    escape_url(&whole, session->id);
    text_add(&whole, path);
    return text_take(&whole);
}

void webdriver_close(WebDriver *session) {
    if (!session)
        return;
    if (session->id) {
        AUTO_FREE char *path = session_path(session, "");
        error_free(exchange(session, "DELETE", path, NULL, BRIEF_SECONDS, NULL));
    }
    http_client_free(session->http);
    free(session->url);
    free(session->id);
    free(session);
}

void webdriver_end_session(const char *url, const char *id) {
    webdriver_close(session_new(url, id));
}

const char *webdriver_session_id(const WebDriver *session) {
    return session->id;
}

bool webdriver_is_lost(const WebDriver *session) {
    return session->is_lost;
}

int webdriver_debug_port(const WebDriver *session) {
    return session->debug_port;
}

Error *webdriver_call(WebDriver *session, const char *method, const char *path, json_t *body, json_t **value) {
    AUTO_FREE char *whole = session_path(session, path);
    return exchange(session, method, whole, body, CALL_SECONDS, value);
}

Error *webdriver_execute(WebDriver *session, const char *script, json_t *arguments, json_t **value) {
    return webdriver_call(session, "POST", "/execute/sync",
                          json_pack("{s:o, s:o}", "script", json_text(script), "args", arguments), value);
}

static Error *perform(WebDriver *session, json_t *source) {
    return webdriver_call(session, "POST", "/actions", json_pack("{s:[o]}", "actions", source), NULL);
}

static json_t *move_to(double x, double y, double seconds) {
    return json_pack("{s:s, s:i, s:i, s:i}", "type", "pointerMove", "x", (int)x, "y", (int)y, "duration",
                     (int)(seconds * 1000));
}

Error *webdriver_touch(WebDriver *session, const Gesture *gesture, bool with_mouse) {
    if (with_mouse && gesture->kind == GESTURE_SCROLL)
        return perform(session,
                       json_pack("{s:s, s:s, s:[{s:s, s:i, s:i, s:i, s:i}]}", "type", "wheel", "id", "wheel", "actions",
                                 "type", "scroll", "x", (int)gesture->x, "y", (int)gesture->y, "deltaX",
                                 (int)(gesture->x - gesture->to_x), "deltaY", (int)(gesture->y - gesture->to_y)));
    json_t *actions = json_pack("[o]", move_to(gesture->x, gesture->y, 0));
    for (int64_t tap = 0; tap < MAX(1, gesture->taps); tap++) {
        json_array_append_new(actions, json_pack("{s:s, s:i}", "type", "pointerDown", "button", 0));
        if (gesture->kind == GESTURE_HOLD)
            json_array_append_new(actions,
                                  json_pack("{s:s, s:i}", "type", "pause", "duration", (int)(gesture->seconds * 1000)));
        else if (gesture->kind != GESTURE_TAP)
            json_array_append_new(actions, move_to(gesture->to_x, gesture->to_y, gesture->seconds));
        json_array_append_new(actions, json_pack("{s:s, s:i}", "type", "pointerUp", "button", 0));
    }
    const char *pointer = with_mouse && gesture->kind != GESTURE_SWIPE ? "mouse" : "touch";
    return perform(session, json_pack("{s:s, s:s, s:{s:s}, s:o}", "type", "pointer", "id", pointer, "parameters",
                                      "pointerType", pointer, "actions", actions));
}

Error *webdriver_type(WebDriver *session, const char *text) {
    json_t *actions = json_array();
    for (size_t length; *text; text += length) {
        AUTO_FREE char *letter = string_copy_bytes(text, length = string_letter_length(text));
        json_array_append_new(actions, json_pack("{s:s, s:o}", "type", "keyDown", "value", json_text(letter)));
        json_array_append_new(actions, json_pack("{s:s, s:o}", "type", "keyUp", "value", json_text(letter)));
    }
    return perform(session, json_pack("{s:s, s:s, s:o}", "type", "key", "id", "keyboard", "actions", actions));
}

Error *webdriver_press(WebDriver *session, const Key *key) {
    AUTO_TEXT Text letter = {0};
    escape_add_codepoint(&letter, (uint32_t)key->webdriver);
    return webdriver_type(session, text_string(&letter));
}

Error *webdriver_photograph(WebDriver *session, const char *path) {
    AUTO_JSON json_t *picture = NULL;
    TRY(webdriver_call(session, "GET", "/screenshot", NULL, &picture));
    return base64_save(json_string_value(picture), path);
}
