#include "scenarios/keys.h"

#include <stddef.h>
#include <strings.h>

const Key KEYS_TO_PRESS[] = {
    {"Enter", 66, 2054, "Enter", 13, 0xE007},
    {"Backspace", 67, 2055, "Backspace", 8, 0xE003},
    {"Tab", 61, 2049, "Tab", 9, 0xE004},
    {"Escape", 111, 2070, "Escape", 27, 0xE00C},
    {"Space", 62, 2050, " ", 32, 0xE00D},
    {"Page Up", 92, 2068, "PageUp", 33, 0xE00E},
    {"Page Down", 93, 2069, "PageDown", 34, 0xE00F},
    {"Remote Dpad Left", 21, 2014, "ArrowLeft", 37, 0xE012},
    {"Remote Dpad Up", 19, 2012, "ArrowUp", 38, 0xE013},
    {"Remote Dpad Right", 22, 2015, "ArrowRight", 39, 0xE014},
    {"Remote Dpad Down", 20, 2013, "ArrowDown", 40, 0xE015},
    {"Remote Dpad Center", 23, 2016},
    {"Remote Media Play Pause", 85, 10},
    {"Remote Media Stop", 86, 11},
    {"Remote Media Next", 87, 12},
    {"Remote Media Previous", 88, 13},
    {"Back", 4, 2},
    {"Home", 3, 1},
    {"Volume Up", 24, 16},
    {"Volume Down", 25, 17},
    {"Power", 26, 18},
    {"Lock", 26, 18},
    {0},
};

const Key *key_named(const char *name) {
    for (const Key *key = KEYS_TO_PRESS; key->name; key++)
        if (strcasecmp(key->name, name) == 0 || (key->web && strcasecmp(key->web, name) == 0))
            return key;
    return NULL;
}
