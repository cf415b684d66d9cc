#include "orchestrator/cli/completion.h"

/* The common options may stand before the command, and a home may be named like one. */
static const char OPENING[] =
    "# Written by `leaklab completion bash`.\n"
    "_leaklab() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} at flags valued choices\n"
    "    for ((at = 1; at < COMP_CWORD; at++)); do\n"
    "        [[ ${COMP_WORDS[at - 1]} != @(--home|=) && \" $_leaklab_commands \" == *\" ${COMP_WORDS[at]} \"* ]] && "
    "break\n"
    "    done\n"
    "    local command=\n"
    "    ((at < COMP_CWORD)) && command=${COMP_WORDS[at]}\n"
    "    case $command in\n";

/* With no reply, `-o default` offers files. */
static const char CLOSING[] = "    esac\n"
                              "    COMPREPLY=()\n"
                              "    if [[ \" $valued \" == *\" $previous \"* ]]; then\n"
                              "        return\n"
                              "    elif [[ $word == -* ]]; then\n"
                              "        mapfile -t COMPREPLY < <(compgen -W \"$flags $valued\" -- \"$word\")\n"
                              "    elif [[ -z $command ]]; then\n"
                              "        mapfile -t COMPREPLY < <(compgen -W \"$_leaklab_commands\" -- \"$word\")\n"
                              "    elif [[ $previous == \"$command\" ]]; then\n"
                              "        mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
                              "    fi\n"
                              "}\n"
                              "complete -o default -F _leaklab leaklab\n";

static void add_case(Text *out, const CliCommand *command) {
    const Option *all[MOST_OPTIONS];
    AUTO_TEXT Text flags = {0}, valued = {0};
    for (size_t i = 0, count = command_options(command, all); i < count; i++) {
        Text *words = all[i]->value ? &valued : &flags;
        text_addf(words, " --%s", all[i]->name);
        if (all[i]->letter)
            text_addf(words, " -%c", all[i]->letter);
    }
    AUTO_FREE char *choices = command->choices ? string_join(command->choices, " ") : NULL;
    text_addf(out, "    %s) flags='%s' valued='%s' choices='%s' ;;\n", command->name, text_string(&flags),
              text_string(&valued), choices ? choices : "");
}

void completion_for_bash(const CliCommands *commands, Text *out) {
    AUTO_TEXT Text names = {0};
    text_add(out, OPENING);
    vector_each (command, commands) {
        if ((*command)->summary) {
            text_addf(&names, " %s", (*command)->name);
            add_case(out, *command);
        }
    }
    add_case(out, &(CliCommand){.name = "*", .options = (const Option[]){{.name = "version"}, {0}}});
    text_addf(out, "%s_leaklab_commands='%s'\n", CLOSING, text_string(&names));
}
