/* Asking a running target a question. */
#include "base/escape.h"
#include "base/secrets.h"
#include "base/sha1.h"
#include "device-pool/launch.h"
#include "orchestrator/scan/http_step.h"
#include "orchestrator/scan/scanner.h"

enum { LONGEST_ANSWER = 300 };

static Error *run_on_host(Scanner *scanner, const Step *step, Deadline deadline, char **answer, bool *holds) {
    Process *process = NULL;
    TRY(launch_command(scanner->scenario, &step->command, &scanner->variables, NULL, &process));
    process_close_input(process);
    Error *error = process_finish(process, deadline);
    bool has_ended = process_ending(process) != NULL;
    *holds = !error;
    *answer = step->kind == STEP_BACKGROUND ? process_last_lines(process, 1) : string_copy(process_unread(process));
    process_stop(process);
    return has_ended ? error_forgive(error) : error;
}

/* A phone's shell gets no environment, so the values are assigned first. */
static char *shell_line(const Variables *variables, const char *template) {
    AUTO_STRINGS Strings settings = {0};
    AUTO_FREE char *line = variables_expand_for_shell(variables, template, &settings);
    Text whole = {0};
    vector_each (setting, &settings) {
        text_add_bytes(&whole, *setting, strcspn(*setting, "=") + 1);
        escape_shell(&whole, string_after(*setting, "="));
        text_add(&whole, "; ");
    }
    text_add(&whole, line);
    return text_take(&whole);
}

Error *probe_ask(Scanner *scanner, const Step *step, char **answer, bool *holds) {
    Deadline deadline = deadline_in(scanner->scenario->step_timeout);
    if (step->screen.probe == PROBE_RUN)
        return run_on_host(scanner, step, deadline, answer, holds);
    AUTO_FREE char *text = step->screen.probe == PROBE_SHELL
                               ? shell_line(&scanner->variables, step->text)
                               : variables_expand_for_script(&scanner->variables, step->text);
    return scanner->driver->screen->ask(scanner->driver, step->screen.probe, text, deadline, answer, holds);
}

static Error *read_answer(Scanner *scanner, const Steps *probe, char **answer) {
    const Step *step = vector_last(probe);
    bool holds = true;
    if (step->screen.probe == PROBE_HTTP)
        return scanner_request(scanner, &step->http, deadline_in(scanner->scenario->step_timeout), answer);
    if (step->screen.probe == PROBE_EXPECT) {
        TRY(scanner_run_steps(scanner, probe));
        *answer = string_copy(scanner->driver->heard);
        return NULL;
    }
    TRY(probe_ask(scanner, step, answer, &holds));
    /* A command that fails on both builds would read the same, and prove nothing. */
    return holds || step->screen.probe == PROBE_EVALUATE
               ? NULL
               : error_new(ERROR_FAILED, "its command failed: %.200s", *answer);
}

Error *probe_read(Scanner *scanner) {
    const Steps *probe = &scanner->scenario->probe;
    AUTO_FREE char *answer = NULL;
    if (!probe->count)
        return NULL;
    TRY(error_prefix(read_answer(scanner, probe, &answer), "the probe at %s", probe->items->place));
    secrets_redact(&answer);
    AUTO_FREE char *trimmed = string_until(answer, ""), *hash = sha1_brief(trimmed, strlen(trimmed));
    if (!*trimmed)
        return error_new(ERROR_FAILED, "the probe at %s read nothing", probe->items->place);
    scanner->scan->probe = strlen(trimmed) > LONGEST_ANSWER ? string_format("%.*s… (%s)", LONGEST_ANSWER, trimmed, hash)
                                                            : string_copy(trimmed);
    return NULL;
}
