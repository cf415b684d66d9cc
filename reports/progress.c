#include "reports/progress.h"

#include "base/escape.h"
#include "base/secrets.h"
#include "base/units.h"
#include "base/waiting.h"

#include <stdio.h>
#include <unistd.h>

static const double TERMINAL_SECONDS = 0.1, LOG_SECONDS = 30;

static bool status_shown;
static double last_message_at;
static const char *last_status_format, *shared_label;

static bool on_terminal(void) {
    static int answer = -1;
    if (answer < 0)
        answer = isatty(STDERR_FILENO) && !string_equal(getenv("TERM"), "dumb");
    return answer && !shared_label;
}

void progress_share(const char *label) {
    shared_label = label;
}

void progress_clear(void) {
    if (status_shown)
        fputs("\r\033[K", stderr);
    status_shown = false;
}

static void show(Text *message, bool stays) {
    AUTO_FREE char *redacted = text_take(message);
    AUTO_TEXT Text safe = {0};
    secrets_redact(&redacted);
    if (shared_label)
        string_replace(&redacted, string_format("  [%s] %s", shared_label, redacted + strspn(redacted, " ")));
    escape_terminal(&safe, redacted);
    progress_clear();
    fprintf(stderr, "%s%s", text_string(&safe), stays ? "\n" : "");
    status_shown = !stays;
    last_message_at = clock_seconds();
}

void progress_line(const char *format, ...) {
    Text message = {0};
    TEXT_ADD_ARGUMENTS(&message, format);
    last_status_format = NULL;
    show(&message, true);
}

void progress_log(const char *format, ...) {
    Text message = {0};
    text_addf(&message, "%s ", units_moment(clock_epoch()).text);
    TEXT_ADD_ARGUMENTS(&message, format);
    show(&message, true);
}

void progress_status(const char *format, ...) {
    double quiet_for = clock_seconds() - last_message_at;
    if (on_terminal() ? format == last_status_format && quiet_for < TERMINAL_SECONDS : quiet_for < LOG_SECONDS)
        return;
    Text message = {0};
    TEXT_ADD_ARGUMENTS(&message, format);
    last_status_format = format;
    show(&message, !on_terminal());
}
