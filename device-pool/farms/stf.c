#include "device-pool/farms/stf.h"

#include "base/escape.h"
#include "base/http.h"

enum { ATTEMPTS = 3, UNAUTHORISED = 401, SILENT_DEVICE = 504 };
static const double CALL_SECONDS = 30;

typedef struct {
    const Lab *lab;
    const Farm *farm;
    long status;
    json_t *reply;
} Call;

static void call_free(Call *call) {
    json_decref(call->reply);
}

/* The path is `/user/devices/SERIAL` and `rest` when there is a serial, else just `rest`. */
static Error *call_farm(Call *call, const char *method, const char *serial, const char *rest, json_t *body) {
    WITHOUT_TICK;
    AUTO_JSON json_t *owned = body;
    AUTO_FREE char *token = NULL;
    AUTO_TEXT Text url = {0};
    call->status = 0;
    TRY(error_prefix(secret_read(&call->farm->token, call->lab->folder, &token), "%s: the farm's token",
                     call->farm->token.place));
    text_addf(&url, "%s%s%s", call->farm->url, string_ends(call->farm->url, "/api/v1") ? "" : "/api/v1",
              serial ? "/user/devices/" : "");
    escape_url(&url, serial ? serial : "");
    text_add(&url, rest);
    json_decref(call->reply);
    call->reply = NULL;
    HttpClient *http = http_client_new();
    Error *error = http_send_json(http, method, url.data, token, json_incref(owned), deadline_in(CALL_SECONDS),
                                  &call->status, &call->reply);
    http_client_free(http);
    const char *description = json_get_text(call->reply, "description");
    if (!error && call->status == UNAUTHORISED)
        error = error_new(ERROR_FAILED, "it refuses the token");
    else if (!error && (call->status >= 300 || !call->reply))
        error = error_new(ERROR_FAILED, "it answers with status %ld: %s", call->status,
                          description ? description : "not as STF does");
    return error_prefix(error, "the farm %s", call->farm->url);
}

Error *stf_list(const Lab *lab, const Farm *farm, json_t **devices) {
    CLEANUP(call_free) Call call = {lab, farm};
    TRY(call_farm(&call, "GET", NULL, "/devices?fields=serial,present,ready,using,owner,status,model,sdk", NULL));
    *devices = json_incref(json_object_get(call.reply, "devices"));
    return NULL;
}

static Error *is_held(Call *call, const char *serial, bool *held) {
    size_t index;
    json_t *device;
    TRY(call_farm(call, "GET", NULL, "/user/devices", NULL));
    *held = false;
    json_array_foreach (json_object_get(call->reply, "devices"), index, device)
        *held |= string_equal(json_get_text(device, "serial"), serial);
    return NULL;
}

/* After a timeout nobody knows whether the request took effect, so the farm is asked before it is repeated. */
static Error *change_hold(Call *call, const char *serial, bool wanted) {
    for (int attempt = 1;; attempt++) {
        Error *error =
            wanted ? call_farm(call, "POST", NULL, "/user/devices",
                               json_pack("{s:o, s:i}", "serial", json_text(serial), "timeout", STF_IDLE_SECONDS * 1000))
                   : call_farm(call, "DELETE", serial, "", NULL);
        bool is_unknown = call->status == SILENT_DEVICE || (error && error->kind == ERROR_TIMEOUT), held = !wanted;
        if (!error || (wanted && !is_unknown))
            return error;
        error_free(is_held(call, serial, &held));
        if (held != wanted && attempt == ATTEMPTS)
            return error;
        error_free(error);
        if (held == wanted)
            return NULL;
    }
}

Error *stf_reserve(const Lab *lab, const Farm *farm, const char *serial, bool *reserved, char **address) {
    CLEANUP(call_free) Call call = {lab, farm};
    Error *error = change_hold(&call, serial, true);
    *reserved = !error || call.status < 400 || call.status >= 500;
    TRY(error);
    for (int attempt = 1; (error = call_farm(&call, "POST", serial, "/remoteConnect", NULL)) &&
                          call.status == SILENT_DEVICE && attempt < ATTEMPTS;
         attempt++)
        error_free(error);
    TRY(error);
    *address = json_copy_text(call.reply, "remoteConnectUrl");
    return *address && **address ? NULL : error_new(ERROR_FAILED, "the farm %s gave no address for adb", farm->url);
}

Error *stf_release(const Lab *lab, const Farm *farm, const char *serial) {
    CLEANUP(call_free) Call call = {lab, farm};
    error_free(call_farm(&call, "DELETE", serial, "/remoteConnect", NULL));
    return change_hold(&call, serial, false);
}
