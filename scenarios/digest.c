/* Tells whether two scans followed the same scenario, so that one can stand in for the other. */
#include "base/sha1.h"
#include "scenarios/reading.h"

#include <sys/stat.h>

void digest_add_node(Text *text, const Yaml *node) {
    if (node->kind == YAML_TEXT) {
        text_addf(text, "%zu:%s ", strlen(node->text), node->text);
        return;
    }
    text_add(text, "( ");
    vector_each (entry, &node->entries) {
        if (entry->key)
            digest_add_node(text, entry->key);
        digest_add_node(text, entry->value);
    }
    text_add(text, ") ");
}

static void add_file(Text *text, const char *path) {
    struct stat status;
    if (*path == '/' && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        text_addf(text, "%lld %lld.%ld ", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                  status.st_mtim.tv_nsec);
}

/* A file that is named by its absolute path belongs to no commit, so a change to it changes the scenario. */
static void add_files_in(Text *text, const char *value) {
    AUTO_STRINGS Strings words = {0};
    strings_add(&words, value);
    strings_split(&words, value, " \t\n\"'=;");
    vector_each (word, &words)
        add_file(text, *word);
}

static void add_named_files(Text *text, const Yaml *node) {
    if (node && node->kind == YAML_TEXT)
        add_files_in(text, node->text);
    for (size_t i = 0; node && i < node->entries.count; i++)
        add_named_files(text, node->entries.items[i].value);
}

void digest_scenario(const Reading *reading, const Yaml *root, const Variables *overrides) {
    Scenario *scenario = reading->scenario;
    AUTO_TEXT Text whole = {0};
    scenario->steps_digest = sha1_brief(text_string(&reading->steps_text), reading->steps_text.length);
    text_add(&whole, scenario->steps_digest);
    digest_add_node(&whole, root);
    for (const char *const *key = WORDS("target", "build", "fetch", "variables"); *key; key++)
        add_named_files(&whole, yaml_get(root, *key));
    vector_each (variable, overrides) {
        if (scenario_has_secret(scenario, variable->name))
            continue;
        text_addf(&whole, "%s=%zu:%s ", variable->name, strlen(variable->value), variable->value);
        add_files_in(&whole, variable->value);
    }
    scenario->digest = sha1_brief(whole.data, whole.length);
}
