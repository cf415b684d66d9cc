/* Jansson, made safe for foreign text. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <jansson.h>
#include <stdint.h>

#define AUTO_JSON CLEANUP(json_decrefp)

/* Never fails on malformed UTF-8. NULL becomes null. */
json_t *json_text(const char *string);
json_t *json_texts(const Strings *strings);
/* Rounded to six significant digits; whole numbers stay exact. Not-a-number becomes null. */
json_t *json_measure(double number);
/* Accepts the lone surrogates that JavaScript writes. */
Error *json_parse(const char *bytes, size_t length, json_t **out);
/* On one line. */
char *json_spell(const json_t *value);
void json_write(Text *out, const json_t *value, bool indented);

/* Sets the key only when there is a text. */
void json_put_text(json_t *object, const char *key, const char *string);
/* Borrowed; NULL when the key holds no string. */
const char *json_get_text(const json_t *object, const char *key);
/* A copy, or NULL when the key holds no string. */
char *json_copy_text(const json_t *object, const char *key);
/* A copy, or an empty text when the key holds no string. */
char *json_require_text(const json_t *object, const char *key);
void json_copy_texts(const json_t *object, const char *key, Strings *out);
/* Not-a-number when the key holds no number. */
double json_get_number(const json_t *object, const char *key);
/* An empty text when the key holds no string. Borrowed. */
const char *json_view_text(const json_t *object, const char *key);
/* 0 when the key holds no whole number. */
int64_t json_get_integer(const json_t *object, const char *key);
bool json_get_flag(const json_t *object, const char *key);
/* Takes secrets out of every text in it. */
void json_redact(json_t *value);

/* `item` is a const json_t *. Accepts NULL. */
#define json_each(item, array) \
    for (size_t item##_at = 0, item##_on = 1; item##_on && item##_at < json_array_size(array); item##_at++) \
        for (const json_t *(item) = (item##_on = 0, json_array_get(array, item##_at)); !item##_on; item##_on = 1)
