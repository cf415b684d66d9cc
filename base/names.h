/* Interned strings: equal text gets the same small number, and its address never changes. A zeroed table is empty. */
#pragma once

#include "base/intmap.h"
#include "base/text.h"

typedef struct {
    Strings texts;
    IntMap by_hash;
} Names;

uint32_t names_intern(Names *names, const char *text);
/* NONE when the text was never interned. */
uint32_t names_find(const Names *names, const char *text);
void names_free(Names *names);

static inline const char *names_text(const Names *names, uint32_t number) {
    return names->texts.items[number];
}
