#include "base/escape.h"
#include "orchestrator/cli/completion.h"

/* The script works both as a file on $fpath and when it is sourced. */
static const char CLOSING[] = "    esac\n"
                              "}\n"
                              "if [[ $funcstack[1] == _leaklab ]]; then\n"
                              "    _leaklab \"$@\"\n"
                              "else\n"
                              "    compdef _leaklab leaklab\n"
                              "fi\n";

static void add_word(Text *out, const char *word) {
    text_add(out, " \\\n        ");
    escape_shell(out, word);
}

/* `form` is "--name" or "-n". Any option may be repeated, as the parser allows. */
static void add_option(Text *out, const char *form, const Option *option) {
    AUTO_TEXT Text spec = {0};
    text_addf(&spec, "*%s%s[", form, !option->value ? "" : form[1] == '-' ? "=" : "+");
    for (const char *at = option->help; *at; at++)
        text_addf(&spec, "%s%c", strchr("[]:\\", *at) ? "\\" : "", *at);
    text_add_char(&spec, ']');
    if (option->value) {
        bool is_path = strstr(option->value, "FILE") || string_among(option->value, WORDS("PATH", "BUILD"));
        text_addf(&spec, ":%.*s:%s", (int)strcspn(option->value, ":"), option->value,
                  is_path                              ? "_files"
                  : string_equal(option->value, "DIR") ? "_files -/"
                                                       : " ");
    }
    add_word(out, text_string(&spec));
}

static void add_options(Text *out, const CliCommand *command) {
    const Option *all[MOST_OPTIONS];
    for (size_t i = 0, count = command_options(command, all); i < count; i++) {
        AUTO_FREE char *form = string_format("--%s", all[i]->name);
        add_option(out, form, all[i]);
        if (all[i]->letter)
            add_option(out, (char[]){'-', all[i]->letter, 0}, all[i]);
    }
}

static void add_case(Text *out, const CliCommand *command) {
    text_addf(out, "    %s) _arguments", command->name);
    add_options(out, command);
    if (command->choices) {
        AUTO_FREE char *choices = string_join(command->choices, " "), *spec = string_format("1:choice:(%s)", choices);
        add_word(out, spec);
    }
    if (command->most_operands > (command->choices ? 1 : 0))
        add_word(out, "*:operand:_files");
    text_add(out, " ;;\n");
}

void completion_for_zsh(const CliCommands *commands, Text *out) {
    text_add(out, "#compdef leaklab\n# Written by `leaklab completion zsh`.\n_leaklab() {\n"
                  "    local curcontext=$curcontext state state_descr line\n    local -A opt_args\n"
                  "    local -a listed=(");
    vector_each (command, commands) {
        if ((*command)->summary) {
            AUTO_FREE char *entry = string_format("%s:%s", (*command)->name, (*command)->summary);
            add_word(out, entry);
        }
    }
    text_add(out, ")\n    _arguments -C -A '-*'");
    add_options(out, &(CliCommand){.options = (const Option[]){{"version", NULL, "print the version", 0}, {0}}});
    text_add(out, " '1:command:->command' '*::operand:->operand' && return\n"
                  "    [[ $state == command ]] && { _describe command listed; return }\n"
                  "    case $words[1] in\n");
    vector_each (command, commands)
        if ((*command)->summary)
            add_case(out, *command);
    text_add(out, CLOSING);
}
