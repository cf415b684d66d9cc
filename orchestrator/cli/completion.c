#include "orchestrator/cli/completion.h"

static const char *const SHELLS[] = {"bash", "zsh", NULL};

static Error *print_completion(const Arguments *arguments, ExitCode *exit_code) {
    const char *shell = arguments->operands.items[0];
    if (!string_among(shell, SHELLS))
        return error_new(ERROR_INPUT, "unknown shell \"%s\" (valid: bash, zsh)", shell);
    Text script = {0};
    (string_equal(shell, "bash") ? completion_for_bash : completion_for_zsh)(&arguments->commands, &script);
    *exit_code = EXIT_OK;
    return print_text(&script);
}

const CliCommand COMPLETION_COMMAND = {
    "completion", "bash|zsh", "print the completion script for a shell", 1, 1, NULL, print_completion, SHELLS};
