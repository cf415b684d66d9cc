#include "base/secrets.h"

#include "base/base64.h"

#include <ctype.h>
#include <stdint.h>

/* Anything shorter would be found by chance in ordinary text. */
enum { SHORTEST_LINE = 8, SHORTEST_PART = 6 };

static Strings secrets, captured;

/* Inside a longer text, such as `user:password`, the value starts at any of three places in a group of base64. The
 * letters at either end also depend on its neighbours. */
static void spell_in_base64(const char *value, Strings *spellings) {
    for (int lead = 0; lead < 3; lead++) {
        AUTO_FREE char *shifted = string_format("%.*s%s", lead, "..", value),
                       *whole = base64_encode(shifted, strlen(shifted));
        size_t start = (size_t)(lead * 8 + 5) / 6, end = strlen(shifted) * 8 / 6;
        if (end < start + SHORTEST_PART)
            continue;
        AUTO_FREE char *part = string_copy_bytes(whole + start, end - start);
        strings_add_once(spellings, lead ? part : whole);
        strings_add_once(spellings, part);
        for (char *sign = part; (sign = strpbrk(sign, "+/"));)
            *sign = *sign == '+' ? '-' : '_';
        strings_add_once(spellings, part);
    }
}

static void spell(const char *value, Strings *spellings) {
    AUTO_TEXT Text in_url = {0}, in_json = {0};
    if (!*value)
        return;
    for (const char *at = value; *at; at++) {
        if (isalnum((uint8_t)*at) || strchr("-_.~", *at))
            text_add_char(&in_url, *at);
        else
            text_addf(&in_url, "%%%02X", (uint8_t)*at);
        if (strchr("\"\\\n", *at))
            text_add_char(&in_json, '\\');
        text_add_bytes(&in_json, *at == '\n' ? "n" : at, 1);
    }
    strings_add_once(spellings, value);
    strings_add_once(spellings, text_string(&in_url));
    strings_add_once(spellings, text_string(&in_json));
    spell_in_base64(value, spellings);
    for (const char *line = value; *line; line += strspn(line, "\r\n")) {
        AUTO_FREE char *copy = string_copy_bytes(line, strcspn(line, "\r\n"));
        if (strlen(copy) >= SHORTEST_LINE)
            strings_add_once(spellings, copy);
        line += strlen(copy);
    }
}

void secrets_add(const char *value) {
    spell(value, &secrets);
}

void secrets_add_from_url(const char *url) {
    AUTO_FREE char *authority = string_until(string_after(url, "://"), "/");
    AUTO_FREE char *key = authority && strchr(authority, '@') ? string_until(string_after(authority, ":"), "@") : NULL;
    if (key)
        secrets_add(key);
}

void secrets_add_captured(const char *value) {
    if (strlen(value) >= SHORTEST_PART)
        strings_add(&captured, value);
}

static void mark(const char *string, const Strings *spellings, bool *is_hidden) {
    vector_each (spelling, spellings)
        for (const char *at = string; (at = strstr(at, *spelling)); at++)
            memset(is_hidden + (at - string), true, strlen(*spelling));
}

/* Everything is marked before anything is replaced, so that secrets may overlap. */
static void redact(char **string, bool is_log) {
    if (!*string || !(secrets.count || (is_log && captured.count)))
        return;
    AUTO_FREE bool *is_hidden = memory_zeroed(strlen(*string) + 1, sizeof *is_hidden);
    mark(*string, &secrets, is_hidden);
    for (size_t i = 0; is_log && i < captured.count; i++) {
        AUTO_STRINGS Strings spellings = {0};
        spell(captured.items[i], &spellings);
        mark(*string, &spellings, is_hidden);
    }
    Text redacted = {0};
    for (size_t i = 0; (*string)[i]; i++) {
        if (!is_hidden[i])
            text_add_char(&redacted, (*string)[i]);
        else if (!i || !is_hidden[i - 1])
            text_add(&redacted, "***");
    }
    string_replace(string, text_take(&redacted));
}

void secrets_redact(char **string) {
    redact(string, false);
}

void secrets_redact_log(char **string) {
    redact(string, true);
}

void secrets_forget(void) {
    strings_free(&secrets);
    strings_free(&captured);
}
