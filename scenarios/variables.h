/* Named values, and the templates that use them as `${NAME}`. `$${` stands for a literal `${`. */
#pragma once

#include "base/json.h"

typedef struct {
    char *name, *value;
} Variable;

typedef VECTOR(Variable) Variables;

bool variable_name_is_valid(const char *name);
void variables_set(Variables *variables, const char *name, const char *value);
void variables_set_all(Variables *variables, const Variables *more);
/* NULL when it is not set. */
const char *variables_get(const Variables *variables, const char *name);
void variables_free(Variables *variables);

/* A value is never expanded again. An unknown name is an error that suggests the nearest known one. */
Error *variables_expand(const Variables *variables, const char *template, char **out);
/* Expands every string of the value, in place. */
Error *variables_fill_json(const Variables *variables, json_t *value);
/* For JavaScript: values are escaped for a string, and a `${...}` that names no variable stays as it is. */
char *variables_expand_for_script(const Variables *variables, const char *template);
/* For a shell: values travel in `environment` and the line only refers to them, so that none can become a command.
 * Unknown names are left to the shell. */
char *variables_expand_for_shell(const Variables *variables, const char *template, Strings *environment);
