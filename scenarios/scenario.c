#include "scenarios/scenario.h"

#include "base/files.h"
#include "base/secrets.h"
#include "scenarios/reading.h"

#include <math.h>

enum { LARGEST_SECRET = 64 << 10 };

static const char *const KEYS[] = {"target",     "loop",         "setup",     "teardown", "name",
                                   "tags",       "build",        "variables", "secrets",  "iterations",
                                   "time_limit", "step_timeout", "idle",      "poll",     "triggers",
                                   "dumps",      "budgets",      "ignore",    NULL};

static Scenario defaults(const char *path) {
    const char *name = path_name(path), *extension = strrchr(name, '.');
    Scenario scenario = {
        .file = string_copy(path),
        .folder = path_folder(path),
        .name = extension && extension > name ? string_copy_bytes(name, (size_t)(extension - name)) : string_copy(name),
        .target.ready_timeout = 60,
        .step_timeout = 30,
        .idle = 2,
        .poll = 0.25,
        .default_triggers = true,
        .high_water = NAN,
        .dump_cooldown = 30,
        .most_dumps = 5,
    };
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        scenario.budgets[metric] = NAN;
    return scenario;
}

/* One that uses ${PORT} or a secret keeps its template, and is filled in when the scan starts. */
static Error *read_variable(Reading *reading, const YamlEntry *entry, const Variables *overrides) {
    const char *name = entry->key->text;
    AUTO_FREE char *template = NULL, *value = NULL;
    TRY(read_variable_name(entry->key));
    TRY(read_template(reading, entry->value, &template));
    if (variables_get(overrides, name))
        return NULL;
    AUTO_ERROR Error *only_known_later = variables_expand(&reading->fixed, template, &value);
    if (!only_known_later)
        variables_set(&reading->fixed, name, value);
    variables_set(only_known_later ? &reading->scenario->late_variables : &reading->scenario->variables, name,
                  only_known_later ? template : value);
    variables_set(&reading->known, name, "");
    return NULL;
}

static Error *read_secret(Reading *reading, const YamlEntry *entry) {
    static const char *const sources[] = {"env", "file", NULL};
    size_t source = 0;
    const Yaml *value;
    TRY(read_variable_name(entry->key));
    TRY(read_keys(entry->value, "a secret", sources));
    TRY(read_one_of(entry->value, "a secret", sources, &source, &value));
    vector_push(&reading->scenario->secrets,
                (Secret){.name = string_copy(entry->key->text), .place = yaml_place(value)});
    Secret *secret = vector_last(&reading->scenario->secrets);
    variables_set(&reading->known, secret->name, "");
    return read_fixed(reading, value, source == 0 ? &secret->variable : &secret->file);
}

static Error *read_values(Reading *reading, const Yaml *root, const Variables *overrides) {
    const Yaml *variables = yaml_get(root, "variables"), *secrets = yaml_get(root, "secrets");
    if (!yaml_is_null(variables) && variables->kind != YAML_MAP)
        return yaml_error(variables, "variables needs names with values, such as \"USER: ada\"");
    if (!yaml_is_null(secrets) && secrets->kind != YAML_MAP)
        return yaml_error(secrets, "secrets needs names with sources, such as \"TOKEN: {env: API_TOKEN}\"");
    variables_set(&reading->known, "PORT", "");
    variables_set_all(&reading->known, overrides);
    variables_set_all(&reading->fixed, overrides);
    variables_set_all(&reading->scenario->variables, overrides);
    for (size_t i = 0; secrets && i < secrets->entries.count; i++)
        TRY(read_secret(reading, &secrets->entries.items[i]));
    for (size_t i = 0; variables && i < variables->entries.count; i++)
        TRY(read_variable(reading, &variables->entries.items[i], overrides));
    return NULL;
}

static Error *read_tags(const Reading *reading, const Yaml *node, Strings *tags) {
    for (size_t i = 0; !yaml_is_null(node) && i < (node->kind == YAML_LIST ? node->entries.count : 1); i++) {
        vector_push(tags, NULL);
        TRY(read_fixed(reading, node->kind == YAML_LIST ? node->entries.items[i].value : node, vector_last(tags)));
    }
    return NULL;
}

static Error *read_scenario(Reading *reading, const Yaml *root, const Variables *overrides) {
    Scenario *scenario = reading->scenario;
    const Yaml *target, *loop;
    TRY(read_keys(root, "a scenario", KEYS));
    TRY(read_values(reading, root, overrides));
    TRY(read_fixed(reading, yaml_get(root, "name"), &scenario->name));
    TRY(read_tags(reading, yaml_get(root, "tags"), &scenario->tags));
    TRY(read_text(yaml_get(root, "build"), &scenario->build));
    TRY(read_required(root, "a scenario", "target", &target));
    TRY(read_target(reading, target, &scenario->target));
    TRY(read_limits(reading, root));
    variables_set(&reading->known, "ITERATION", "");
    TRY(read_steps(reading, yaml_get(root, "setup"), &scenario->setup));
    TRY(read_required(root, "a scenario", "loop", &loop));
    TRY(read_steps(reading, loop, &scenario->loop));
    if (!scenario->loop.count)
        return yaml_error(loop, "the loop needs at least one step");
    return read_steps(reading, yaml_get(root, "teardown"), &scenario->teardown);
}

Error *scenario_load(const char *path, const Variables *overrides, Scenario *scenario) {
    *scenario = defaults(path);
    CLEANUP(document_free) Document document = {0};
    TRY(document_load(path, &document));
    if (document.roots.count > 1)
        return yaml_error(document.roots.items[1], "a file holds one scenario; this is a second part after \"---\"");
    Reading reading = {.scenario = scenario};
    vector_push(&reading.open_files, path_absolute(path));
    Error *error = read_scenario(&reading, document.roots.items[0], overrides);
    variables_free(&reading.fixed);
    variables_free(&reading.known);
    strings_free(&reading.open_files);
    return error;
}

static Error *secret_value(const Scenario *scenario, const Secret *secret, Text *value) {
    const char *given = variables_get(&scenario->variables, secret->name);
    if (given || secret->variable) {
        given = given ? given : getenv(secret->variable);
        if (!given || !*given)
            return error_new(ERROR_INPUT, "the environment variable %s is not set",
                             secret->variable ? secret->variable : secret->name);
        text_add(value, given);
        return NULL;
    }
    AUTO_FREE char *path = path_join(scenario->folder, secret->file);
    TRY(file_read(path, LARGEST_SECRET, value));
    while (value->length && strchr("\r\n", value->data[value->length - 1]))
        text_cut(value, value->length - 1);
    return value->length ? NULL : error_new(ERROR_INPUT, "%s is empty", path);
}

Error *scenario_read_secrets(Scenario *scenario) {
    vector_each (secret, &scenario->secrets) {
        AUTO_TEXT Text value = {0};
        TRY(error_prefix(secret_value(scenario, secret, &value), "%s: the secret %s", secret->place, secret->name));
        secrets_add(text_string(&value));
        variables_set(&scenario->variables, secret->name, text_string(&value));
    }
    return NULL;
}

static void target_free(Target *target) {
    free(target->kind);
    free(target->pidfile);
    free(target->process);
    strings_free(&target->agents);
    free(target->ready_when);
    command_line_free(&target->command);
    variables_free(&target->environment);
}

void scenario_free(Scenario *scenario) {
    free(scenario->file);
    free(scenario->folder);
    free(scenario->name);
    free(scenario->build);
    strings_free(&scenario->tags);
    variables_free(&scenario->variables);
    variables_free(&scenario->late_variables);
    target_free(&scenario->target);
    steps_free(&scenario->setup);
    steps_free(&scenario->loop);
    steps_free(&scenario->teardown);
    vector_each (secret, &scenario->secrets) {
        free(secret->name);
        free(secret->variable);
        free(secret->file);
        free(secret->place);
    }
    vector_each (ignore, &scenario->ignores) {
        char *texts[] = {ignore->via,    ignore->class_name, ignore->fingerprint,
                         ignore->reason, ignore->until,      ignore->place};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            free(texts[i]);
    }
    vector_free(&scenario->secrets);
    vector_free(&scenario->ignores);
    vector_free(&scenario->triggers);
    *scenario = (Scenario){0};
}
