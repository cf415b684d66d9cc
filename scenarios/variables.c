#include "scenarios/variables.h"

#include "base/escape.h"

/* Variables that use each other can double at every step. */
enum { MOST_GROWTH = 16 << 20 };

static size_t name_length(const char *text) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
    return *text >= '0' && *text <= '9' ? 0 : strspn(text, letters);
}

bool variable_name_is_valid(const char *name) {
    return *name && !name[name_length(name)];
}

void variables_set(Variables *variables, const char *name, const char *value) {
    vector_each (variable, variables) {
        if (string_equal(variable->name, name)) {
            string_replace(&variable->value, string_copy(value));
            return;
        }
    }
    vector_push(variables, (Variable){string_copy(name), string_copy(value)});
}

void variables_set_all(Variables *variables, const Variables *more) {
    vector_each (variable, more)
        variables_set(variables, variable->name, variable->value);
}

const char *variables_get(const Variables *variables, const char *name) {
    vector_each (variable, variables)
        if (string_equal(variable->name, name))
            return variable->value;
    return NULL;
}

void variables_free(Variables *variables) {
    vector_each (variable, variables) {
        free(variable->name);
        free(variable->value);
    }
    vector_free(variables);
}

/* The name in the `${NAME}` that starts here, or NULL. */
static char *reference_at(const char *at) {
    size_t length = string_starts(at, "${") ? name_length(at + 2) : 0;
    return length && at[2 + length] == '}' ? string_copy_bytes(at + 2, length) : NULL;
}

static Error *unknown_variable(const Variables *variables, const char *name) {
    AUTO_FREE const char **names = memory_zeroed(variables->count + 1, sizeof *names);
    for (size_t i = 0; i < variables->count; i++)
        names[i] = variables->items[i].name;
    AUTO_FREE char *nearest =
        variables->count ? string_format(" (the nearest is ${%s})", string_nearest(name, names)) : string_copy("");
    return error_new(ERROR_INPUT,
                     "${%s} has no value here%s; define it under \"variables\" or \"secrets\", or pass --set %s=VALUE",
                     name, nearest, name);
}

Error *variables_expand(const Variables *variables, const char *template, char **out) {
    AUTO_TEXT Text expanded = {0};
    for (const char *at = template; *at;) {
        AUTO_FREE char *name = reference_at(at);
        if (name) {
            const char *value = variables_get(variables, name);
            if (!value)
                return unknown_variable(variables, name);
            if (expanded.length + strlen(value) > MOST_GROWTH)
                return error_new(ERROR_INPUT, "with ${%s} filled in, the text is longer than %d MB", name,
                                 MOST_GROWTH >> 20);
            text_add(&expanded, value);
            at += strlen(name) + 3;
        } else if (string_starts(at, "${")) {
            return error_new(ERROR_INPUT,
                             "only a name may stand between \"${\" and \"}\", since leaklab does not run Maestro's "
                             "JavaScript; write \"$${\" for a literal \"${\"");
        } else if (string_starts(at, "$${")) {
            text_add(&expanded, "${");
            at += 3;
        } else {
            text_add_char(&expanded, *at++);
        }
    }
    *out = text_take(&expanded);
    return NULL;
}

char *variables_expand_for_script(const Variables *variables, const char *template) {
    Text expanded = {0};
    for (const char *at = template; *at;) {
        AUTO_FREE char *name = reference_at(at);
        const char *value = name ? variables_get(variables, name) : NULL;
        if (value)
            escape_script(&expanded, value);
        else
            text_add_char(&expanded, *at);
        at += value ? strlen(name) + 3 : 1;
    }
    return text_take(&expanded);
}

char *variables_expand_for_shell(const Variables *variables, const char *template, Strings *environment) {
    Text line = {0};
    char quote = 0;
    for (const char *at = template; *at;) {
        AUTO_FREE char *name = reference_at(at);
        const char *value = name ? variables_get(variables, name) : NULL;
        if (value) {
            const char *before = quote == '\'' ? "'\"" : "\"", *after = quote == '\'' ? "\"'" : "\"";
            text_addf(&line, "%s${LEAKLAB_VALUE_%s}%s", quote == '"' ? "" : before, name, quote == '"' ? "" : after);
            vector_push(environment, string_format("LEAKLAB_VALUE_%s=%s", name, value));
            at += strlen(name) + 3;
        } else if (string_starts(at, "$${") || (*at == '\\' && at[1] && quote != '\'')) {
            text_add_bytes(&line, *at == '$' ? "${" : at, 2);
            at += *at == '$' ? 3 : 2;
        } else {
            if ((*at == '\'' || *at == '"') && (!quote || quote == *at))
                quote = (char)(quote ? 0 : *at);
            text_add_char(&line, *at++);
        }
    }
    return text_take(&line);
}

Error *variables_fill_json(const Variables *variables, json_t *value) {
    if (json_is_string(value)) {
        AUTO_FREE char *filled = NULL;
        TRY(variables_expand(variables, json_string_value(value), &filled));
        AUTO_JSON json_t *valid = json_text(filled);
        json_string_set(value, json_string_value(valid));
    }
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (value, index, member)
        TRY(variables_fill_json(variables, member));
    json_object_foreach (value, key, member)
        TRY(variables_fill_json(variables, member));
    return NULL;
}
