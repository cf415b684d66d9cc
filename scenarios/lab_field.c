/* The key "field" of lab.yaml. */
#include "base/files.h"
#include "scenarios/lab_parts.h"

enum { MOST = 1000000 };

static Error *read_app(const Reading *reading, const Yaml *name, const Yaml *node, Lab *lab) {
    vector_push(&lab->field.apps, (FieldApp){0});
    FieldApp *app = vector_last(&lab->field.apps);
    TRY(read_text(name, &app->name));
    TRY(read_keys(node, "an app", WORDS("mapping", "plan")));
    TRY(read_fixed(reading, yaml_get(node, "mapping"), &app->mapping));
    TRY(read_fixed(reading, yaml_get(node, "plan"), &app->plan));
    if (app->mapping)
        string_replace(&app->mapping, path_join(lab->folder, app->mapping));
    const LabPlan *plan = lab_find_plan(lab, app->plan);
    return !app->plan || (plan && !plan->is_release)
               ? NULL
               : yaml_error(yaml_get(node, "plan"), "there is no daily plan \"%s\"", app->plan);
}

Error *read_field(const Reading *reading, const Yaml *node, Lab *lab) {
    FieldRules *field = &lab->field;
    const Yaml *apps = yaml_get(node, "apps");
    TRY(read_keys(node, "field",
                  WORDS("heap_ratio", "threads", "dump_size", "daily_dumps", "spike_users", "ticket_users",
                        "release_lag", "apps")));
    TRY(read_metric_value(reading, yaml_get(node, "heap_ratio"), METRIC_HEAP_RATIO, &field->heap_ratio));
    TRY(read_metric_value(reading, yaml_get(node, "threads"), METRIC_THREADS, &field->threads));
    TRY(read_size(reading, yaml_get(node, "dump_size"), &field->dump_bytes));
    TRY(read_integer(reading, yaml_get(node, "daily_dumps"), 0, MOST, &field->daily_dumps));
    TRY(read_integer(reading, yaml_get(node, "spike_users"), 1, MOST, &field->spike_users));
    TRY(read_integer(reading, yaml_get(node, "ticket_users"), 1, MOST, &field->ticket_users));
    TRY(read_duration(reading, yaml_get(node, "release_lag"), 0, &field->release_lag));
    if (yaml_is_null(apps))
        return NULL;
    if (apps->kind != YAML_MAP)
        return yaml_error(apps, "expected the apps by name, such as {com.example.music: {plan: daily}}");
    vector_each (entry, &apps->entries)
        TRY(read_app(reading, entry->key, entry->value, lab));
    return NULL;
}

const FieldApp *lab_find_app(const Lab *lab, const char *name) {
    vector_each (app, &lab->field.apps)
        if (string_equal(app->name, name))
            return app;
    return NULL;
}

void lab_field_free(FieldRules *field) {
    vector_each (app, &field->apps) {
        free(app->name);
        free(app->mapping);
        free(app->plan);
    }
    vector_free(&field->apps);
}
