/* The images in a folder, or in a zip file such as an APK, an AAB or a HAP. */
#pragma once

#include "orchestrator/images/header.h"
#include "orchestrator/images/resources.h"

typedef struct {
    char *file;
    Resource resource;
    ImageHeader header;
    double file_bytes;
    char *problem;        /* why its size is unknown; NULL when it is known */
    bool is_other_format; /* which is not read, and no fault */
} PackagedImage;

typedef VECTOR(PackagedImage) PackagedImages;

/* In the order of their names. A folder's files start with `label` in place of `path`. What cannot be read inside is
 * listed with its problem. Free the images either way. */
Error *package_list_images(const char *path, const char *label, PackagedImages *images);
void packaged_images_free(PackagedImages *images);
