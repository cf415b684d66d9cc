#include "orchestrator/images/resources.h"

#include "base/files.h"
#include "model/image_limits.h"

/* A converted image stays the same resource. */
static char *without_extension(const char *folder, const char *file) {
    const char *dot = strrchr(path_name(file), '.');
    size_t length = dot ? (size_t)(dot - file) - (string_ends(file, ".9.png") ? strlen(".9") : 0) : strlen(file);
    return string_format("%s%s%.*s", folder, *folder ? "/" : "", (int)length, file);
}

static double density_of_folder(const char *folder, bool is_harmony, double otherwise) {
    AUTO_STRINGS Strings words = {0};
    strings_split(&words, folder, "-");
    vector_each (word, &words) {
        double density = density_of_qualifier(*word, is_harmony);
        if (density > 0 || string_among(*word, WORDS("nodpi", "anydpi")))
            return density;
    }
    return otherwise;
}

Resource resource_of_path(const char *path, const char *inner_path) {
    AUTO_STRINGS Strings parts = {0};
    strings_split(&parts, path, "/");
    const char *folder = parts.count >= 2 ? parts.items[parts.count - 2] : "",
               *outer = parts.count >= 3 ? parts.items[parts.count - 3] : "",
               *outermost = parts.count >= 4 ? parts.items[parts.count - 4] : "";
    AUTO_FREE char *type = string_until(folder, "-");
    if (string_among(type, WORDS("drawable", "mipmap")) && !string_equal(outer, "assets"))
        return (Resource){without_extension(type, path_name(path)), density_of_folder(folder, false, BASE_DENSITY)};
    if (string_equal(type, "raw") && string_equal(outer, "res"))
        return (Resource){without_extension(type, path_name(path))};
    if (string_equal(folder, "media") && string_equal(outermost, "resources") && !string_equal(outer, "rawfile"))
        return (Resource){without_extension(folder, path_name(path)), density_of_folder(outer, true, 0)};
    for (const char *const *root = WORDS("/assets/", "/rawfile/"); *root; root++)
        if (strstr(inner_path, *root))
            return (Resource){without_extension("", strstr(inner_path, *root) + 1)};
    return (Resource){without_extension("", inner_path)};
}
