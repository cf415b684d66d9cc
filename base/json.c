#include "base/json.h"

#include "base/escape.h"
#include "base/secrets.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

json_t *json_text(const char *string) {
    if (!string)
        return json_null();
    AUTO_TEXT Text valid = {0};
    escape_utf8(&valid, string);
    return json_string(text_string(&valid));
}

json_t *json_texts(const Strings *strings) {
    json_t *array = json_array();
    vector_each (string, strings)
        json_array_append_new(array, json_text(*string));
    return array;
}

json_t *json_measure(double number) {
    if (!isfinite(number))
        return json_null();
    if (fabs(number) < 0x1p63 && (number == floor(number) || fabs(number) >= 1e5))
        return json_integer(llround(number));
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.6g", number);
    return json_real(strtod(rounded, NULL));
}

static bool is_surrogate_escape(const char *at, const char *second_digits) {
    return strncasecmp(at, "\\ud", 3) == 0 && at[3] && strchr(second_digits, at[3]) && at[4] && at[5];
}

static void replace_lone_surrogates(char *at) {
    enum { ESCAPE = 6 };
    while ((at = strchr(at, '\\')) && at[1]) {
        bool high = is_surrogate_escape(at, "89abAB");
        if (high && is_surrogate_escape(at + ESCAPE, "cdefCDEF"))
            at += ESCAPE;
        else if (high || is_surrogate_escape(at, "cdefCDEF"))
            memcpy(at, (char[]){'\\', 'u', 'f', 'f', 'f', 'd'}, ESCAPE);
        at += 2;
    }
}

Error *json_parse(const char *bytes, size_t length, json_t **out) {
    AUTO_FREE char *copy = string_copy_bytes(bytes, length);
    replace_lone_surrogates(copy);
    json_error_t problem;
    *out = json_loadb(copy, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &problem);
    return *out ? NULL : error_new(ERROR_INPUT, "bad JSON at byte %d: %s", problem.position, problem.text);
}

static int append_to_text(const char *bytes, size_t length, void *text) {
    text_add_bytes(text, bytes, length);
    return 0;
}

void json_write(Text *out, const json_t *value, bool indented) {
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) | (indented ? JSON_INDENT(2) : JSON_COMPACT);
    json_dump_callback(value, append_to_text, out, flags);
}

void json_put_text(json_t *object, const char *key, const char *string) {
    if (string)
        json_object_set_new(object, key, json_text(string));
}

char *json_spell(const json_t *value) {
    Text text = {0};
    json_write(&text, value, false);
    return text_take(&text);
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

char *json_copy_text(const json_t *object, const char *key) {
    return string_copy(json_get_text(object, key));
}

void json_copy_texts(const json_t *object, const char *key, Strings *out) {
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(object, key), index, item)
        if (json_is_string(item))
            vector_push(out, string_copy(json_string_value(item)));
}

double json_get_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

char *json_require_text(const json_t *object, const char *key) {
    char *text = json_copy_text(object, key);
    return text ? text : string_copy("");
}

const char *json_view_text(const json_t *object, const char *key) {
    return json_get_text(object, key) ? json_get_text(object, key) : "";
}

int64_t json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool json_get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

void json_redact(json_t *value) {
    const char *key;
    size_t index;
    json_t *inner;
    json_object_foreach (value, key, inner)
        json_redact(inner);
    json_array_foreach (value, index, inner)
        json_redact(inner);
    AUTO_FREE char *text = string_copy(json_string_value(value));
    secrets_redact(&text);
    if (text)
        json_string_set(value, text);
}
