/* The steps of a scenario, and the flows that they include. */
#include "scenarios/reading.h"

#include "base/files.h"

enum { MOST_STEPS = 100000, MOST_TIMES = 1000000000, DEEPEST_FLOWS = 16 };

/* A step is either its main value alone, or a map that has it under `keys[0]`. */
static Error *read_long_form(const Reading *reading, const Yaml **node, const char *const *keys, Step *step) {
    const Yaml *map = *node;
    if (map->kind != YAML_MAP)
        return NULL;
    TRY(read_keys(map, step->name, keys));
    TRY(read_duration(reading, yaml_get(map, "timeout"), 0.001, &step->timeout));
    return read_required(map, step->name, keys[0], node);
}

static Error *read_line_step(Reading *reading, const Yaml *node, Step *step) {
    if (!target_is_launched(&reading->scenario->target))
        return yaml_error(
            node,
            "\"%s\" needs a target with a \"command\": the input and output of an attached process are out of reach",
            step->name);
    TRY(read_long_form(reading, &node, (const char *const[]){"text", "timeout", NULL}, step));
    TRY(read_template(reading, node, &step->text));
    return step->kind == STEP_EXPECT && !*step->text
               ? yaml_error(node, "an empty text would match at once, and prove nothing")
               : NULL;
}

static Error *read_run(Reading *reading, const Yaml *node, Step *step) {
    TRY(read_long_form(reading, &node, (const char *const[]){"command", "timeout", NULL}, step));
    return read_command(reading, node, &step->command);
}

static Error *read_wait(Reading *reading, const Yaml *node, Step *step) {
    return read_duration(reading, node, 0, &step->seconds);
}

static Error *read_dump(Reading *reading, const Yaml *node, Step *step) {
    return yaml_is_null(node) ? NULL : read_template(reading, node, &step->text);
}

static Error *read_some_steps(Reading *reading, const Yaml *list, Steps *out) {
    TRY(read_steps(reading, list, out));
    return out->count ? NULL : yaml_error(list, "expected at least one step");
}

static Error *read_repeat(Reading *reading, const Yaml *node, Step *step) {
    const Yaml *times, *commands;
    TRY(read_keys(node, "repeat", (const char *const[]){"times", "commands", NULL}));
    TRY(read_required(node, "repeat", "times", &times));
    TRY(read_required(node, "repeat", "commands", &commands));
    TRY(read_integer(reading, times, 1, MOST_TIMES, &step->times));
    return read_some_steps(reading, commands, &step->steps);
}

static Error *read_flow_file(Reading *reading, const Yaml *node, Step *step) {
    AUTO_FREE char *name = NULL, *folder = path_folder(node->file);
    TRY(read_fixed(reading, node, &name));
    AUTO_FREE char *path = path_join(folder, name), *real_path = path_absolute(path);
    if (strings_contain(&reading->open_files, real_path) || reading->open_files.count > DEEPEST_FLOWS)
        return yaml_error(node, "%s includes itself, or flows nest more than %d deep", name, DEEPEST_FLOWS);
    if (!file_exists(path) || folder_exists(path))
        return yaml_error(node, "there is no file %s", path);
    CLEANUP(document_free) Document flow = {0};
    TRY(document_load(path, &flow));
    if (flow.roots.count > 1)
        return yaml_error(flow.roots.items[1], "a flow is one list of steps, without \"---\"");
    vector_push(&reading->open_files, string_copy(real_path));
    Error *error = read_some_steps(reading, flow.roots.items[0], &step->steps);
    free(reading->open_files.items[--reading->open_files.count]);
    return error;
}

/* The flow's `env` holds only inside it; what it captures stays known. */
static Error *read_flow_with_variables(Reading *reading, const Yaml *source, bool is_file, Step *step) {
    CLEANUP(variables_free) Variables outer_fixed = {0}, outer_known = {0};
    variables_set_all(&outer_fixed, &reading->fixed);
    variables_set_all(&outer_known, &reading->known);
    vector_each (variable, &step->variables) {
        AUTO_FREE char *value = NULL;
        AUTO_ERROR Error *only_known_later = variables_expand(&outer_fixed, variable->value, &value);
        if (!only_known_later)
            variables_set(&reading->fixed, variable->name, value);
        variables_set(&reading->known, variable->name, "");
    }
    TRY(is_file ? read_flow_file(reading, source, step) : read_some_steps(reading, source, &step->steps));
    vector_each (variable, &reading->known)
        if (!variables_get(&step->variables, variable->name))
            variables_set(&outer_known, variable->name, "");
    variables_free(&reading->fixed);
    variables_free(&reading->known);
    variables_set_all(&reading->fixed, &outer_fixed);
    variables_set_all(&reading->known, &outer_known);
    return NULL;
}

static Error *read_run_flow(Reading *reading, const Yaml *node, Step *step) {
    if (node->kind != YAML_MAP)
        return read_flow_file(reading, node, step);
    size_t form = 0;
    const Yaml *source;
    TRY(read_keys(node, "runFlow", (const char *const[]){"file", "commands", "env", NULL}));
    TRY(read_one_of(node, "runFlow", (const char *const[]){"file", "commands", NULL}, &form, &source));
    TRY(read_templates(reading, yaml_get(node, "env"), &step->variables));
    return read_flow_with_variables(reading, source, form == 0, step);
}

static const char *const STEP_NAMES[] = {"send", "expect", "http", "run", "wait", "repeat", "runFlow", "dump", NULL};
static Error *(*const STEP_READERS[])(Reading *, const Yaml *, Step *) = {
    [STEP_SEND] = read_line_step,    [STEP_EXPECT] = read_line_step, [STEP_HTTP] = read_http_step,
    [STEP_RUN] = read_run,           [STEP_WAIT] = read_wait,        [STEP_REPEAT] = read_repeat,
    [STEP_RUN_FLOW] = read_run_flow, [STEP_DUMP] = read_dump,
};

static Error *read_step(Reading *reading, const Yaml *node, Steps *out) {
    if (++reading->step_count > MOST_STEPS)
        return yaml_error(node, "more than %d steps", MOST_STEPS);
    if (node->kind == YAML_LIST || yaml_is_null(node) || (node->kind == YAML_MAP && !node->entries.count))
        return yaml_error(node, "expected a step, such as \"wait: 100ms\"");
    const Yaml *name = node->kind == YAML_MAP ? node->entries.items[0].key : node;
    size_t kind = 0;
    TRY(read_choice(reading, name, "step", STEP_NAMES, &kind));
    if (node->entries.count > 1) {
        const Yaml *extra = node->entries.items[1].key;
        return yaml_error(extra, "a step has one name: start the next step with \"- \", or indent \"%s\" under \"%s\"",
                          extra->text, name->text);
    }
    if (node->kind == YAML_TEXT && kind != STEP_DUMP)
        return yaml_error(node, "\"%s\" needs a value after a colon", name->text);
    vector_push(out, (Step){.kind = (StepKind)kind, .name = STEP_NAMES[kind], .place = yaml_place(node)});
    return STEP_READERS[kind](reading, yaml_get(node, name->text), vector_last(out));
}

Error *read_steps(Reading *reading, const Yaml *list, Steps *out) {
    TRY(read_list(list, "steps"));
    for (size_t i = 0; list && i < list->entries.count; i++)
        TRY(read_step(reading, list->entries.items[i].value, out));
    return NULL;
}

void steps_free(Steps *steps) {
    vector_each (step, steps) {
        free(step->place);
        free(step->text);
        command_line_free(&step->command);
        http_step_free(&step->http);
        variables_free(&step->variables);
        steps_free(&step->steps);
    }
    vector_free(steps);
}
