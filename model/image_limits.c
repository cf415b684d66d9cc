#include "model/image_limits.h"

#include "base/units.h"

#include <math.h>

enum { LEAST_DENSITY = 60, MOST_DENSITY = 2000 };

const char *const IMAGE_LIMIT_NAMES[] = {"decoded", "view_ratio", "pixels", "file", NULL};
const ImageLimits NO_IMAGE_LIMITS = {INFINITY, INFINITY, INFINITY, INFINITY};

static double *limit_at(ImageLimits *limits, size_t index) {
    double *const all[] = {&limits->decoded_bytes, &limits->view_ratio, &limits->pixels, &limits->file_bytes};
    return all[index];
}

bool image_limits_are_off(const ImageLimits *limits) {
    return (isinf(limits->decoded_bytes) || isinf(limits->view_ratio)) && isinf(limits->pixels) &&
           isinf(limits->file_bytes);
}

Error *image_limits_set(ImageLimits *limits, const char *name, const char *value) {
    for (size_t i = 0; IMAGE_LIMIT_NAMES[i]; i++) {
        if (!string_equal(name, IMAGE_LIMIT_NAMES[i]))
            continue;
        bool is_size = string_among(name, WORDS("decoded", "file"));
        double limit = INFINITY;
        if (!string_equal(value, "off") &&
            (!(is_size ? units_parse_bytes : units_parse_number)(value, &limit) || limit < 1))
            return error_new(ERROR_INPUT, "the image limit %s needs \"off\" or %s, not \"%.80s\"", name,
                             is_size ? "a size such as 1MB" : "a number from 1", value);
        *limit_at(limits, i) = limit;
        return NULL;
    }
    AUTO_FREE char *all = string_join(IMAGE_LIMIT_NAMES, ", ");
    return error_new(ERROR_INPUT, "unknown image limit \"%.80s\"; did you mean \"%s\"? (valid: %s)", name,
                     string_nearest(name, IMAGE_LIMIT_NAMES), all);
}

Error *image_limits_assign(ImageLimits *limits, const char *assignment) {
    AUTO_FREE char *name = string_until(assignment, "=");
    if (!string_equal(assignment, "off"))
        return image_limits_set(limits, name, strchr(assignment, '=') ? string_after(assignment, "=") : "");
    *limits = NO_IMAGE_LIMITS;
    return NULL;
}

json_t *image_limits_to_json(const ImageLimits *limits) {
    json_t *object = json_object();
    ImageLimits copy = *limits;
    for (size_t i = 0; IMAGE_LIMIT_NAMES[i]; i++)
        if (isfinite(*limit_at(&copy, i)) && *limit_at(&copy, i) > 0)
            json_object_set_new(object, IMAGE_LIMIT_NAMES[i], json_measure(*limit_at(&copy, i)));
    return object;
}

ImageLimits image_limits_from_json(const json_t *object) {
    ImageLimits limits;
    for (size_t i = 0; IMAGE_LIMIT_NAMES[i]; i++)
        *limit_at(&limits, i) = fmin(json_get_number(object, IMAGE_LIMIT_NAMES[i]), INFINITY);
    return limits;
}

/* "ldpi" is low on Android, and large on HarmonyOS. */
double density_of_qualifier(const char *word, bool is_harmony) {
    static const struct {
        const char *android, *harmony;
        double density;
    } names[] = {{"ldpi", "sdpi", 120},   {"mdpi", "mdpi", 160},     {"tvdpi", NULL, 213},       {"hdpi", "ldpi", 240},
                 {"xhdpi", "xldpi", 320}, {"xxhdpi", "xxldpi", 480}, {"xxxhdpi", "xxxldpi", 640}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equal(word, is_harmony ? names[i].harmony : names[i].android))
            return names[i].density;
    return string_equal(word + strspn(word, "0123456789"), "dpi") ? strtod(word, NULL) : 0;
}

Error *density_parse(const char *text, double *density) {
    if (!units_parse_number(text, density))
        *density = density_of_qualifier(text, density_of_qualifier(text, false) == 0);
    return *density >= LEAST_DENSITY && *density <= MOST_DENSITY
               ? NULL
               : error_new(ERROR_INPUT, "a density is a name such as xxhdpi, or %d to %d dots per inch; not \"%.80s\"",
                           LEAST_DENSITY, MOST_DENSITY, text);
}
