/* What a packaged file is to Android or HarmonyOS. */
#pragma once

#include "base/json.h"

typedef struct {
    char *name;     /* "drawable/cover": the same for each density and format, in the sources and in the package */
    double density; /* that it was drawn for; 0 when it is never scaled */
} Resource;

/* By the qualifiers of its folder. A file that is no resource is named by `inner_path`. */
Resource resource_of_path(const char *path, const char *inner_path);
/* Reads an APK's resources.arsc, since a release build's short paths, such as res/a1.png, have no qualifiers. `files`
 * gets "name" and "density" under each path. Safe on any bytes. */
Error *resources_read_table(const uint8_t *bytes, size_t length, json_t *files);
