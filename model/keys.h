/* What stands for a property's name that may be a user's data. */
#pragma once

#include <stdbool.h>

/* For an entry of a map. */
#define KEY_HIDDEN "<key>"

/* For what may be a field, such as "<key 3fa2>". Its 16 bits tell an object's fields apart, and are too few to give
 * the name away. An alias is its own alias. */
char *key_alias(const char *name);
bool key_is_alias(const char *name);
