/* Writes a compressed file that appears under its name only when it is whole. Only the owner can read it. */
#pragma once

#include "base/error.h"

typedef struct Packer Packer;

/* A name that ends in ".zst" gets zstd, any other gzip. */
Error *packer_open(const char *path, Packer **out);
/* A failure is kept for packer_finish. */
void packer_write(Packer *packer, const void *bytes, size_t length);
/* Frees the packer. With `earlier` set, the file is discarded and that error is returned. */
Error *packer_finish(Packer *packer, Error *earlier);
Error *packer_pack_file(const char *from, const char *to);
