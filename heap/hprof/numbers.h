/* Zeroes the numbers in an object that may be a user's data, such as an account, a place or a text's hash code.
 * `values` is a copy of the item's body. */
#pragma once

#include "heap/hprof/hprof.h"

void numbers_clear_fields(const Hprof *hprof, const Item *instance, uint8_t *values);
void numbers_clear_statics(const Hprof *hprof, const Item *class, uint8_t *values);
