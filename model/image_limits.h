/* The limits for images, and screen densities, as people write them. */
#pragma once

#include "model/image.h"

enum { BASE_DENSITY = 160, DEFAULT_DENSITY = 480 };

extern const char *const IMAGE_LIMIT_NAMES[];
extern const ImageLimits NO_IMAGE_LIMITS;

bool image_limits_are_off(const ImageLimits *limits);
/* The value may be "off". */
Error *image_limits_set(ImageLimits *limits, const char *name, const char *value);
/* "NAME=VALUE", or "off" for all. */
Error *image_limits_assign(ImageLimits *limits, const char *assignment);
json_t *image_limits_to_json(const ImageLimits *limits);
/* Those that are absent are off. */
ImageLimits image_limits_from_json(const json_t *object);

/* Dots per inch of a folder's qualifier, such as "xhdpi" or "400dpi"; 0 for any other word. */
double density_of_qualifier(const char *word, bool is_harmony);
/* A number or a qualifier. */
Error *density_parse(const char *text, double *density);
