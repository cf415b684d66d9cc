/* The option that sets when an image is large. */
#pragma once

#include "model/image_limits.h"
#include "orchestrator/cli/command.h"

#define IMAGE_LIMIT_OPTION \
    { "image-limit", "NAME=VALUE", "when an image is large: decoded, view_ratio, pixels or file; \"off\" for none", 0 }

static inline Error *arguments_image_limits(const Arguments *arguments, ImageLimits *limits) {
    vector_each (option, &arguments->options)
        if (string_equal(option->name, "image-limit"))
            TRY(error_prefix(image_limits_assign(limits, option->value), "--image-limit"));
    return NULL;
}
