#include "base/secrets.h"

#include <ctype.h>
#include <stdint.h>

enum { SHORTEST_LINE = 8 };

static Strings secrets;

static void remember(const char *spelling) {
    if (*spelling && !strings_contain(&secrets, spelling))
        vector_push(&secrets, string_copy(spelling));
}

void secrets_add(const char *value) {
    AUTO_TEXT Text in_url = {0}, in_json = {0};
    for (const char *at = value; *at; at++) {
        if (isalnum((uint8_t)*at) || strchr("-_.~", *at))
            text_add_char(&in_url, *at);
        else
            text_addf(&in_url, "%%%02X", (uint8_t)*at);
        if (strchr("\"\\\n", *at))
            text_add_char(&in_json, '\\');
        text_add_bytes(&in_json, *at == '\n' ? "n" : at, 1);
    }
    remember(value);
    remember(text_string(&in_url));
    remember(text_string(&in_json));
    for (const char *line = value; *line; line += strspn(line, "\r\n")) {
        AUTO_FREE char *copy = string_copy_bytes(line, strcspn(line, "\r\n"));
        if (strlen(copy) >= SHORTEST_LINE)
            remember(copy);
        line += strlen(copy);
    }
}

void secrets_add_from_url(const char *url) {
    AUTO_FREE char *authority = string_until(string_after(url, "://"), "/");
    AUTO_FREE char *key = authority && strchr(authority, '@') ? string_until(string_after(authority, ":"), "@") : NULL;
    if (key && *key)
        secrets_add(key);
}

void secrets_redact(char **string) {
    if (!*string || !secrets.count)
        return;
    Text redacted = {0};
    const char *hidden_until = *string;
    for (const char *at = *string; *at; at++) {
        bool was_hidden = at < hidden_until;
        vector_each (secret, &secrets)
            if (string_starts(at, *secret))
                hidden_until = MAX(hidden_until, at + strlen(*secret));
        if (at >= hidden_until)
            text_add_char(&redacted, *at);
        else if (!was_hidden)
            text_add(&redacted, "***");
    }
    string_replace(string, text_take(&redacted));
}

void secrets_forget(void) {
    strings_free(&secrets);
}
