#include "orchestrator/history/vcs.h"

#include "base/process.h"

enum { LAST_LINES = 4 };
static const double LONGEST_SECONDS = 3600;

static const char *const LOCAL_VARIABLES[] = {"GIT_DIR",
                                              "GIT_WORK_TREE",
                                              "GIT_INDEX_FILE",
                                              "GIT_COMMON_DIR",
                                              "GIT_OBJECT_DIRECTORY",
                                              "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                              "GIT_PREFIX",
                                              "GIT_NAMESPACE",
                                              "GIT_QUARANTINE_PATH",
                                              NULL};

void vcs_forget_environment(void) {
    for (const char *const *name = LOCAL_VARIABLES; *name; name++)
        unsetenv(*name);
}

static void add_all(Strings *strings, const char *const *words) {
    for (; *words; words++)
        strings_add(strings, *words);
}

static Error *run(const char *folder, const char *const *words, char **answer) {
    AUTO_STRINGS Strings arguments = {0}, settings = {0};
    add_all(&arguments, WORDS("/bin/sh", "-c", answer ? "exec git \"$@\" 2>/dev/null" : "exec git \"$@\"", "git"));
    add_all(&arguments,
            WORDS("-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.autoDetach=false"));
    add_all(&arguments, words);
    add_all(&settings, LOCAL_VARIABLES); /* a name without a value is removed */
    add_all(&settings, WORDS("GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LFS_SKIP_SMUDGE=1",
                             "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"));
    vector_push(&arguments, NULL);
    vector_push(&settings, NULL);
    Process *process = NULL;
    TRY(process_start(&(Command){arguments.items, settings.items, folder}, &process));
    process_close_input(process);
    Error *error = process_finish(process, deadline_in(LONGEST_SECONDS));
    if (error && process_ending(process) && error->kind != ERROR_INTERRUPTED) {
        AUTO_FREE char *last = process_last_lines(process, LAST_LINES);
        AUTO_STRINGS Strings lines = {0};
        strings_split(&lines, *last ? last : error->message, "\r\n");
        string_replace(&error->message, strings_join(&lines, " "));
    }
    if (!error && answer)
        *answer = string_until(process_unread(process), "");
    process_stop(process);
    return error;
}

Error *vcs_do(const char *folder, const char *const *words) {
    return run(folder, words, NULL);
}

Error *vcs_ask(const char *folder, const char *const *words, char **answer) {
    Error *error = run(folder, words, answer);
    if (!error || error->kind != ERROR_FAILED)
        return error;
    Error *in_words = vcs_do(folder, words); /* again, for its messages */
    error_free(in_words ? error : NULL);
    return in_words ? in_words : error;
}

char *vcs_try(const char *folder, const char *const *words) {
    char *answer = NULL;
    error_free(run(folder, words, &answer));
    if (answer && !*answer)
        string_replace(&answer, NULL);
    return answer;
}
