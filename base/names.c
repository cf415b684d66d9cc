#include "base/names.h"

static uint64_t hash_text(const char *text) {
    uint64_t hash = 0xCBF29CE484222325ULL;
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001B3ULL;
    return hash;
}

/* Texts with equal hashes take the following keys. Leaves `key` at the first free one when the text is absent. */
static uint32_t probe(const Names *names, const char *text, uint64_t *key) {
    for (*key = hash_text(text);; ++*key) {
        uint32_t number = intmap_get(&names->by_hash, *key);
        if (number == NONE || strcmp(names_text(names, number), text) == 0)
            return number;
    }
}

uint32_t names_find(const Names *names, const char *text) {
    uint64_t key;
    return probe(names, text, &key);
}

uint32_t names_intern(Names *names, const char *text) {
    uint64_t key;
    uint32_t number = probe(names, text, &key);
    if (number == NONE) {
        number = (uint32_t)names->texts.count;
        *intmap_slot(&names->by_hash, key) = number;
        vector_push(&names->texts, string_copy(text));
    }
    return number;
}

void names_free(Names *names) {
    strings_free(&names->texts);
    intmap_free(&names->by_hash);
}
