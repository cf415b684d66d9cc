#include "base/escape.h"
#include "base/files.h"
#include "orchestrator/cli/command.h"
#include "reports/documents.h"
#include "reports/terminal.h"

extern const char EMBEDDED_NODE_YAML[], EMBEDDED_JVM_YAML[], EMBEDDED_NATIVE_YAML[], EMBEDDED_LAB_YAML[],
    EMBEDDED_SCENARIO_SCHEMA_JSON[], EMBEDDED_TARGET_WEB_YAML[], EMBEDDED_TARGET_ANDROID_YAML[],
    EMBEDDED_TARGET_HARMONY_YAML[], EMBEDDED_FAMILY_PAGE_YAML[], EMBEDDED_FAMILY_SCROLL_YAML[],
    EMBEDDED_FAMILY_BACKGROUND_YAML[], EMBEDDED_FAMILY_RESOURCE_YAML[], EMBEDDED_FAMILY_STARTUP_YAML[];

#define PLATFORMS "web", "android", "harmony"
#define FAMILIES "page", "scroll", "background", "resource", "startup"

static const char *const STARTERS[] = {"node", "jvm", "native", PLATFORMS, FAMILIES, "lab", NULL};

static size_t place_among(const char *word, const char *const *words) {
    size_t place = 0;
    while (words[place] && !string_equal(words[place], word))
        place++;
    return words[place] ? place : 0;
}

static Error *require_among(const char *what, const char *word, const char *const *words) {
    AUTO_FREE char *all = string_join(words, ", ");
    return string_among(word, words) ? NULL
                                     : error_new(ERROR_INPUT, "unknown %s \"%s\"; did you mean \"%s\"? (valid: %s)",
                                                 what, word, string_nearest(word, words), all);
}

/* A platform alone gets the first family, and a family alone the first platform. */
static void compose(const char *kind, const char *target, Text *content) {
    const char *const targets[] = {EMBEDDED_TARGET_WEB_YAML, EMBEDDED_TARGET_ANDROID_YAML,
                                   EMBEDDED_TARGET_HARMONY_YAML};
    const char *const probes[] = {"playback             # or a script, such as player.position",
                                  "playback             # the app's media session; or {shell: COMMAND}",
                                  "{shell: pidof com.example.music}   # better: a command that prints the position"};
    const char *const families[] = {EMBEDDED_FAMILY_PAGE_YAML, EMBEDDED_FAMILY_SCROLL_YAML,
                                    EMBEDDED_FAMILY_BACKGROUND_YAML, EMBEDDED_FAMILY_RESOURCE_YAML,
                                    EMBEDDED_FAMILY_STARTUP_YAML};
    size_t platform = place_among(target ? target : kind, WORDS(PLATFORMS)),
           family = place_among(kind, WORDS(FAMILIES));
    const char *steps = families[family], *probe = strstr(steps, "PROBE");
    text_addf(content,
              "# A leaklab scenario. Check it with `leaklab check`, run it with `leaklab run`.\nname: my-%s\ntags: "
              "[daily]\n\n%s",
              WORDS(FAMILIES)[family], targets[platform]);
    if (probe)
        text_addf(content, "%.*s%s%s", (int)(probe - steps), steps, probes[platform], probe + strlen("PROBE"));
    else
        text_add(content, steps);
}

static Error *find_template(const char *kind, const char *target, Text *content) {
    const char *const whole[] = {EMBEDDED_NODE_YAML, EMBEDDED_JVM_YAML, EMBEDDED_NATIVE_YAML, EMBEDDED_LAB_YAML};
    TRY(require_among("kind", kind, STARTERS));
    if (target && !string_among(kind, WORDS(FAMILIES)))
        return error_new(ERROR_INPUT, "--target goes with a family, as in `leaklab init scroll --target android`");
    if (target)
        TRY(require_among("target", target, WORDS(PLATFORMS)));
    if (string_among(kind, WORDS("node", "jvm", "native", "lab")))
        text_add(content, whole[place_among(kind, WORDS("node", "jvm", "native", "lab"))]);
    else
        compose(kind, target, content);
    return NULL;
}

static Error *init(const Arguments *arguments, ExitCode *exit_code) {
    bool is_lab = string_equal(arguments->operands.items[0], "lab");
    const char *path = arguments->operands.count > 1 ? arguments->operands.items[1]
                       : is_lab                      ? "lab.yaml"
                                                     : "scenario.yaml";
    AUTO_TEXT Text content = {0}, quoted = {0};
    *exit_code = EXIT_OK;
    TRY(find_template(arguments->operands.items[0], arguments_option(arguments, "target"), &content));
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
    terminal_put(&out, STYLE_PLAIN, "Wrote %s. Put in your %s %s\n", path,
                 is_lab ? "devices, then: leaklab doctor --lab" : "target and your loop, then: leaklab run",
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

const CliCommand INIT_COMMAND = {
    "init",
    "KIND [FILE]",
    "write a starter: node, jvm, native, web, android, harmony; page, scroll, background, resource, startup; lab",
    1,
    2,
    (const Option[]){{"target", "PLATFORM", "for a family such as scroll: web (default), android or harmony", 0}, {0}},
    init,
    STARTERS};
const CliCommand SCHEMA_COMMAND = {"schema", "",          "print the JSON Schema of scenarios, for editors", 0, 0,
                                   NULL,     print_schema};
