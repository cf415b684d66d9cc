#include "model/path.h"

static const char *const KIND_NAMES[] = {"field", "static", "variable", "element", "internal", "root"};

const PathStep *path_last_suspect(const Path *path) {
    const PathStep *last = NULL;
    vector_each (step, path)
        last = step->suspect ? step : last;
    return last;
}

Path path_copy(const Path *path) {
    AUTO_JSON json_t *steps = path_to_json(path);
    return path_from_json(steps);
}

void path_free(Path *path) {
    vector_each (step, path) {
        free(step->holder);
        free(step->via);
        free(step->file);
        free(step->note);
    }
    vector_free(path);
}

json_t *path_to_json(const Path *path) {
    json_t *steps = json_array();
    vector_each (step, path) {
        json_t *object = json_pack("{s:o, s:o, s:s}", "holder", json_text(step->holder), "via", json_text(step->via),
                                   "kind", KIND_NAMES[step->kind]);
        json_put_text(object, "file", step->file);
        if (step->line)
            json_object_set_new(object, "line", json_integer(step->line));
        if (step->repeats > 1)
            json_object_set_new(object, "repeats", json_integer(step->repeats));
        if (step->suspect)
            json_object_set_new(object, "suspect", json_true());
        json_put_text(object, "note", step->note);
        json_array_append_new(steps, object);
    }
    return steps;
}

static HoldKind kind_named(const char *name) {
    for (size_t kind = 0; kind < COUNT_OF(KIND_NAMES); kind++)
        if (string_equal(KIND_NAMES[kind], name))
            return (HoldKind)kind;
    return HOLD_FIELD;
}

Path path_from_json(const json_t *steps) {
    Path path = {0};
    size_t index;
    json_t *object;
    json_array_foreach (steps, index, object) {
        PathStep step = {
            .holder = json_require_text(object, "holder"),
            .via = json_require_text(object, "via"),
            .file = json_copy_text(object, "file"),
            .note = json_copy_text(object, "note"),
            .line = json_integer_value(json_object_get(object, "line")),
            .repeats = json_integer_value(json_object_get(object, "repeats")),
            .kind = kind_named(json_string_value(json_object_get(object, "kind"))),
            .suspect = json_is_true(json_object_get(object, "suspect")),
        };
        vector_push(&path, step);
    }
    return path;
}
