/* The size of a PNG, JPEG, WebP or GIF, from its first bytes. Safe on any input, in constant memory. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

enum { LONGEST_IMAGE_SIDE = 1 << 20 };

typedef struct {
    const char *format; /* set once the signature is known, also when the rest is damaged */
    uint32_t width, height;
} ImageHeader;

/* Only reads forwards. On success each side is from 1 to LONGEST_IMAGE_SIDE. */
Error *image_header_read(FILE *in, ImageHeader *header);
