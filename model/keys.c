#include "model/keys.h"

#include "base/sha1.h"
#include "base/text.h"

bool key_is_alias(const char *name) {
    return string_starts(name, "<key ") && strspn(name + strlen("<key "), "0123456789abcdef") == 4 &&
           string_equal(name + strlen("<key 3fa2"), ">");
}

char *key_alias(const char *name) {
    AUTO_FREE char *hash = sha1_brief(name, strlen(name));
    return key_is_alias(name) ? string_copy(name) : string_format("<key %.4s>", hash);
}
