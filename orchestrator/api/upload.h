/* A body that goes to a file as it arrives. A zeroed upload is none. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path;
    int file;
    size_t bytes;
    double began;
} Upload;

/* Fails while too many others are open, which bounds the room that they take. */
Error *upload_open(const char *folder, Upload *upload);
/* Fails for a sender that only trickles. */
Error *upload_add(Upload *upload, const char *bytes, size_t length);
/* Once it is on the disk, under this name. */
Error *upload_keep(const Upload *upload, const char *path);
/* Deletes the file, unless it was kept. */
void upload_close(Upload *upload);
