/* Compressed files and archives, recognised by content. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    int fd;
    uint64_t packed_size; /* of the outermost file, against which the content's size is held */
} Outlet;

typedef struct {
    const char *name;
    const char *magic;
    /* Writes the content to `out`. A stream that ends early is an error. */
    Error *(*unpack)(int fd, uint64_t size, Outlet out);
} Container;

/* NULL when these first bytes start no container. */
const Container *container_recognise(const uint8_t *start, size_t length);
