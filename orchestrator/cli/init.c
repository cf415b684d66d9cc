#include "base/escape.h"
#include "base/files.h"
#include "orchestrator/cli/command.h"
#include "reports/documents.h"
#include "reports/terminal.h"

extern const char EMBEDDED_NODE_YAML[], EMBEDDED_JVM_YAML[], EMBEDDED_SCENARIO_SCHEMA_JSON[];

static Error *find_template(const char *kind, Text *content) {
    static const char *const kinds[] = {"node", "jvm", NULL};
    const char *const templates[] = {EMBEDDED_NODE_YAML, EMBEDDED_JVM_YAML};
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        if (string_equal(kinds[i], kind)) {
            text_add(content, templates[i]);
            return NULL;
        }
    }
    AUTO_FREE char *all = string_join(kinds, ", ");
    return error_new(ERROR_INPUT, "unknown kind \"%s\"; did you mean \"%s\"? (valid: %s)", kind,
                     string_nearest(kind, kinds), all);
}

static Error *init(const Arguments *arguments, ExitCode *exit_code) {
    const char *path = arguments->operands.count > 1 ? arguments->operands.items[1] : "scenario.yaml";
    AUTO_TEXT Text content = {0}, quoted = {0};
    *exit_code = EXIT_OK;
    TRY(find_template(arguments->operands.items[0], &content));
    if (string_equal(path, "-"))
        return print_text(&content);
    if (file_exists(path))
        return error_new(ERROR_INPUT, "%s exists already; name another file: leaklab init %s FILE", path,
                         arguments->operands.items[0]);
    TRY(file_replace(path, &content));
    json_t *document = document_new();
    json_put_text(document, "file", path);
    Terminal out = {0};
    escape_shell(&quoted, path);
    terminal_put(&out, STYLE_PLAIN, "Wrote %s. Put in your command and your loop, then: leaklab run %s\n", path,
                 text_string(&quoted));
    return print_either(arguments, document, &out.text);
}

static Error *print_schema(const Arguments *arguments, ExitCode *exit_code) {
    (void)arguments;
    Text schema = {0};
    text_add(&schema, EMBEDDED_SCENARIO_SCHEMA_JSON);
    *exit_code = EXIT_OK;
    return print_text(&schema);
}

const CliCommand INIT_COMMAND = {"init",
                                 "node|jvm [FILE]",
                                 "write a commented starter scenario (default: scenario.yaml; \"-\" prints it)",
                                 1,
                                 2,
                                 NULL,
                                 init};
const CliCommand SCHEMA_COMMAND = {"schema", "",          "print the JSON Schema of scenarios, for editors", 0, 0,
                                   NULL,     print_schema};
