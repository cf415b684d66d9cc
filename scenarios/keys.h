/* The keys that `pressKey` knows, by Maestro's names, with what each platform calls them. */
#pragma once

typedef struct {
    const char *name;
    int android, harmony;
    const char *web; /* KeyboardEvent.key; NULL when a page has no such key */
    int web_code, webdriver;
} Key;

/* Ends with an empty row. */
extern const Key KEYS_TO_PRESS[];

/* In any case. NULL when unknown. */
const Key *key_named(const char *name);
