/* The `images` key of a scenario and of a plan. */
#include "model/image_limits.h"
#include "scenarios/reading.h"

Error *read_image_limits(const Reading *reading, const Yaml *map, const char *const *more_keys, ImageLimits *limits) {
    TRY(read_keys_of_both(map, "images", IMAGE_LIMIT_NAMES, more_keys));
    for (const char *const *name = IMAGE_LIMIT_NAMES; *name; name++) {
        AUTO_FREE char *value = NULL;
        TRY(read_fixed(reading, yaml_get(map, *name), &value));
        TRY(value ? yaml_locate(image_limits_set(limits, *name, value), yaml_get(map, *name)) : NULL);
    }
    return NULL;
}

Error *read_images(const Reading *reading, const Yaml *node) {
    Scenario *scenario = reading->scenario;
    bool looks = true;
    if (yaml_is_null(node))
        return NULL;
    if (node->kind == YAML_TEXT) {
        TRY(read_flag(reading, node, &looks));
        scenario->image_limits = looks ? DEFAULT_IMAGE_LIMITS : NO_IMAGE_LIMITS;
        return NULL;
    }
    TRY(read_image_limits(reading, node, WORDS("dump_pages"), &scenario->image_limits));
    TRY(read_flag(reading, yaml_get(node, "dump_pages"), &scenario->dumps_pages));
    return scenario->dumps_pages && scenario->target.platform != PLATFORM_ANDROID
               ? yaml_error(yaml_get(node, "dump_pages"), "only Android's images are read from dumps")
               : NULL;
}
