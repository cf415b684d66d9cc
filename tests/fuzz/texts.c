/* Foreign text: a repository's files, and whatever is escaped for a page, a terminal or a shell. */
#include "base/escape.h"
#include "base/pattern.h"
#include "orchestrator/history/clues.h"
#include "orchestrator/triage/owners.h"
#include "scenarios/variables.h"
#include "targets.h"

/* A file's path, a form feed, and CODEOWNERS. */
bool fuzz_owners(Input input) {
    AUTO_FREE char *file = input_take_part(&input), *owners = owners_of_file(input.text, file);
    return owners != NULL;
}

static void check_escape(void (*escape)(Text *, const char *), const char *text, const char *forbidden) {
    AUTO_TEXT Text out = {0};
    escape(&out, text);
    AUTO_JSON json_t *valid = json_string(text_string(&out));
    require(valid && !strpbrk(text_string(&out), forbidden), "an escaped text is UTF-8, and cannot break out");
}

/* Counts as taken when it is JSON. */
bool fuzz_text(Input input) {
    const Variables variables = {&(Variable){"A", "'\"$x"}, 1};
    AUTO_STRINGS Strings environment = {0};
    AUTO_FREE char *expanded = NULL;
    AUTO_JSON json_t *value = NULL;
    CLEANUP(clues_free) Clues clues = {0};
    CLEANUP(pattern_free_at) Pattern *pattern = pattern_new(input.text);
    check_escape(escape_markup, input.text, "<>\"'");
    check_escape(escape_terminal, input.text, "\x1b\r\n");
    check_escape(escape_script, input.text, "\r\n");
    check_escape(escape_url, input.text, "/?# ");
    check_escape(escape_markdown, input.text, "\r\n");
    check_escape(escape_markdown_block, input.text, "");
    require(pattern_matches(pattern, input.text), "a pattern matches its own spelling");
    error_free(variables_expand(&variables, input.text, &expanded));
    free(variables_expand_for_script(&variables, input.text));
    free(variables_expand_for_shell(&variables, input.text, &environment));
    clues_add_name(&clues, "Player.listeners", 1);
    clues_add_name(&clues, input.text, 1);
    clues_read_line(&clues, "player.js", input.text);
    clues_file_weight(&clues, input.text);
    return succeeds(json_parse((const char *)input.bytes, input.length, &value));
}
