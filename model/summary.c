#include "model/summary.h"

static void put_integer(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

static int64_t get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void put_sizes(json_t *object, int64_t shallow, int64_t retained, int64_t native) {
    put_integer(object, "shallow_bytes", shallow);
    put_integer(object, "retained_bytes", retained);
    if (native)
        put_integer(object, "native_bytes", native);
}

json_t *object_row_to_json(const ObjectRow *row) {
    json_t *object = json_object();
    json_put_text(object, "id", row->id);
    json_put_text(object, "class", row->class_name);
    json_put_text(object, "name", row->name);
    put_sizes(object, row->shallow_bytes, row->retained_bytes, row->native_bytes);
    json_object_set_new(object, "dominator", json_text(row->dominator));
    json_object_set_new(object, "reachable", json_boolean(row->reachable));
    if (row->path.count)
        json_object_set_new(object, "path", path_to_json(&row->path));
    return object;
}

static ObjectRow object_row_from_json(const json_t *object) {
    return (ObjectRow){
        .id = json_require_text(object, "id"),
        .class_name = json_require_text(object, "class"),
        .name = json_require_text(object, "name"),
        .dominator = json_copy_text(object, "dominator"),
        .shallow_bytes = get_integer(object, "shallow_bytes"),
        .retained_bytes = get_integer(object, "retained_bytes"),
        .native_bytes = get_integer(object, "native_bytes"),
        .reachable = json_is_true(json_object_get(object, "reachable")),
        .path = path_from_json(json_object_get(object, "path")),
    };
}

void object_row_free(ObjectRow *row) {
    free(row->id);
    free(row->class_name);
    free(row->name);
    free(row->dominator);
    path_free(&row->path);
}

void class_rows_free(ClassRows *rows) {
    vector_each (row, rows)
        free(row->name);
    vector_free(rows);
}

json_t *summary_to_json(const HeapSummary *summary) {
    json_t *object = json_object(), *classes = json_array(), *top = json_array();
    put_integer(object, "objects", summary->objects);
    put_integer(object, "total_bytes", summary->total_bytes);
    put_integer(object, "reachable_bytes", summary->reachable_bytes);
    put_integer(object, "native_bytes", summary->native_bytes);
    vector_each (row, &summary->classes) {
        json_t *entry = json_pack("{s:o, s:I}", "name", json_text(row->name), "count", (json_int_t)row->count);
        put_sizes(entry, row->shallow_bytes, row->retained_bytes, row->native_bytes);
        json_array_append_new(classes, entry);
    }
    vector_each (row, &summary->top)
        json_array_append_new(top, object_row_to_json(row));
    json_object_set_new(object, "classes", classes);
    json_object_set_new(object, "top", top);
    return object;
}

HeapSummary summary_from_json(const json_t *object) {
    HeapSummary summary = {
        .objects = get_integer(object, "objects"),
        .total_bytes = get_integer(object, "total_bytes"),
        .reachable_bytes = get_integer(object, "reachable_bytes"),
        .native_bytes = get_integer(object, "native_bytes"),
    };
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(object, "classes"), index, item)
        vector_push(&summary.classes,
                    (ClassRow){json_require_text(item, "name"), get_integer(item, "count"),
                               get_integer(item, "shallow_bytes"), get_integer(item, "retained_bytes"),
                               get_integer(item, "native_bytes")});
    json_array_foreach (json_object_get(object, "top"), index, item)
        vector_push(&summary.top, object_row_from_json(item));
    return summary;
}

void summary_free(HeapSummary *summary) {
    class_rows_free(&summary->classes);
    vector_each (row, &summary->top)
        object_row_free(row);
    vector_free(&summary->top);
    vector_each (box, &summary->tree)
        free(box->name);
    vector_free(&summary->tree);
    *summary = (HeapSummary){0};
}
