/* Appium's "mobile:" commands as a link to a phone. */
#include "base/base64.h"
#include "base/files.h"
#include "device-pool/farms/webdriver.h"

typedef struct {
    Link link;
    WebDriver *session;
} AppiumLink;

static Error *call_mobile(Link *link, const char *command, json_t *parameters, json_t **value) {
    WebDriver *session = ((AppiumLink *)link)->session;
    Error *error = webdriver_execute(session, command, json_pack("[o]", parameters), value);
    link->state = webdriver_is_lost(session) ? LINK_CUT : LINK_UP;
    return error;
}

static Error *appium_shell(Link *link, const char *line, Deadline deadline, Text *out) {
    AUTO_JSON json_t *streams = NULL;
    Error *error = call_mobile(link, "mobile: shell",
                               json_pack("{s:o, s:[], s:b, s:i}", "command", json_text(line), "args", "includeStderr",
                                         true, "timeout", (int)(deadline.seconds * 1000)),
                               &streams);
    if (error && strstr(error->message, "adb_shell")) {
        error_free(error);
        return error_new(ERROR_FAILED, "Appium runs no shell commands, so memory cannot be measured; start it with "
                                       "--allow-insecure=uiautomator2:adb_shell");
    }
    const char *errors = json_get_text(streams, "stderr"), *output = json_get_text(streams, "stdout");
    text_addf(out, "%s%s", errors ? errors : "", output ? output : "");
    return error;
}

static Error *appium_pull(Link *link, const char *remote, const char *local, Deadline deadline) {
    AUTO_JSON json_t *content = NULL;
    (void)deadline;
    TRY(call_mobile(link, "mobile: pullFile", json_pack("{s:o}", "remotePath", json_text(remote)), &content));
    return base64_save(json_string_value(content), local);
}

static Error *appium_push(Link *link, const char *local, const char *remote, Deadline deadline) {
    AUTO_TEXT Text content = {0};
    (void)deadline;
    TRY(file_read(local, 1 << 30, &content));
    AUTO_FREE char *payload = base64_encode(content.data, content.length);
    return call_mobile(link, "mobile: pushFile",
                       json_pack("{s:o, s:s}", "remotePath", json_text(remote), "payload", payload), NULL);
}

Link *appium_link(WebDriver *session) {
    static const LinkType type = {.shell = appium_shell, .pull = appium_pull, .push = appium_push};
    AppiumLink *appium = memory_zeroed(1, sizeof *appium);
    *appium = (AppiumLink){{&type}, session};
    return &appium->link;
}
