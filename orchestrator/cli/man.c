/* The man page, in roff, from the commands' tables. */
#include "orchestrator/cli/command.h"

static const char OPENING[] =
    ".TH LEAKLAB 1 \"\" leaklab \"User Commands\"\n.nh\n.ad l\n"
    ".SH NAME\nleaklab \\- find memory leaks: what leaks per iteration, and who holds it\n"
    ".SH SYNOPSIS\n.B leaklab\n.I COMMAND\n[options] ...\n.br\n.B leaklab \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "leaklab drives a web page, an Android or HarmonyOS app, or a Node, JVM or native program through a scenario,\n"
    "dumps its heap, and says what keeps growing.\n"
    "It verifies fixes, names the commit that brought a leak, and runs as a lab with daily scans.\n"
    ".PP\nTo start, let\n.B leaklab init node\nwrite a scenario, put in your target and your loop, and give it to\n"
    ".BR \"leaklab run\" .\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n.TP\n.B 0\nclean, or done\n.TP\n.B 1\na leak\n.TP\n.B 2\nbad usage or input\n"
    ".TP\n.B 3\nnot measured\n"
    ".SH ENVIRONMENT\n.TP\n.B LEAKLAB_HOME\nthe default of \\-\\-home\n.TP\n.B LEAKLAB_LAB\nthe default of \\-\\-lab\n"
    ".SH FILES\nThese are under the prefix, which is /usr for the package.\n"
    ".TP\n.I share/doc/leaklab/\nthe full manual, starting at README.md\n"
    ".TP\n.I share/leaklab/\nexamples, the schema of scenarios, and the Android library's sources\n"
    ".TP\n.I lib/leaklab/\nthe agents\n";

/* The empty "\&" keeps a leading dot or quote from being read as a request. */
static void add_escaped(Text *out, const char *words) {
    text_add(out, "\\&");
    for (; *words; words++) {
        const char *special = *words == '-'    ? "\\-"
                              : *words == '\\' ? "\\e"
                              : *words == '`'  ? "\\(ga"
                              : *words == '\'' ? "\\(aq"
                                               : NULL;
        text_add(out, special ? special : (char[]){*words, 0});
    }
}

static void add_options(Text *out, const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        text_add(out, ".TP\n\\fB");
        if (option->letter)
            text_addf(out, "\\-%c, ", option->letter);
        text_add(out, "\\-\\-");
        add_escaped(out, option->name);
        if (option->value) {
            text_add(out, " \\fI");
            add_escaped(out, option->value);
        }
        text_add(out, "\\fR\n");
        add_escaped(out, option->help);
        text_add_char(out, '\n');
    }
}

static void add_command(Text *out, const CliCommand *command) {
    text_addf(out, ".SS leaklab %s ", command->name);
    add_escaped(out, command->operands);
    text_add_char(out, '\n');
    add_escaped(out, command->summary);
    text_add_char(out, '\n');
    add_options(out, command->options);
}

static Error *print_man_page(const Arguments *arguments, ExitCode *exit_code) {
    Text page = {0};
    text_addf(&page, "%s.SH OPTIONS\nEvery command takes these.\n", OPENING);
    add_options(&page, COMMON_OPTIONS);
    text_add(&page, ".SH COMMANDS\n");
    vector_each (command, &arguments->commands)
        if ((*command)->summary)
            add_command(&page, *command);
    text_add(&page, CLOSING);
    *exit_code = EXIT_OK;
    return print_text(&page);
}

const CliCommand MAN_COMMAND = {"man", "", NULL, 0, 0, NULL, print_man_page};
