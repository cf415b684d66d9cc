#include "base/packer.h"

#include "base/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { BLOCK = 256 << 10, ZSTD_LEVEL = 1, GZIP_LEVEL = 4, GZIP_HEADER = 16, GZIP_MEMORY = 8 };

struct Packer {
    char *path, *draft;
    int fd;
    ZSTD_CCtx *zstd; /* NULL for gzip */
    z_stream gzip;
    Text pending;
    Error *error;
    unsigned char block[BLOCK];
};

Error *packer_open(const char *path, Packer **out) {
    AUTO_FREE char *draft = string_format("%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return error_system(ERROR_INPUT, "cannot write %s", path);
    Packer *packer = memory_zeroed(1, sizeof *packer);
    packer->path = string_copy(path);
    packer->draft = string_copy(draft);
    packer->fd = fd;
    bool ready;
    if (!string_ends(path, ".zst")) {
        ready = deflateInit2(&packer->gzip, GZIP_LEVEL, Z_DEFLATED, MAX_WBITS + GZIP_HEADER, GZIP_MEMORY,
                             Z_DEFAULT_STRATEGY) == Z_OK;
    } else {
        packer->zstd = ZSTD_createCCtx();
        ready = packer->zstd &&
                !ZSTD_isError(ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL)) &&
                !ZSTD_isError(ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_checksumFlag, 1));
    }
    if (!ready)
        return packer_finish(packer, error_new(ERROR_FAILED, "no memory to compress %s", path));
    *out = packer;
    return NULL;
}

static Error *flush_zstd(Packer *packer, bool last) {
    ZSTD_inBuffer in = {packer->pending.data, packer->pending.length, 0};
    for (size_t unflushed = 1; in.pos < in.size || (last && unflushed);) {
        ZSTD_outBuffer out = {packer->block, BLOCK, 0};
        unflushed = ZSTD_compressStream2(packer->zstd, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unflushed))
            return error_new(ERROR_FAILED, "%s", ZSTD_getErrorName(unflushed));
        TRY(file_write_all(packer->fd, packer->block, out.pos));
    }
    return NULL;
}

static Error *flush_gzip(Packer *packer, bool last) {
    packer->gzip.next_in = (const Bytef *)packer->pending.data;
    packer->gzip.avail_in = (uInt)packer->pending.length;
    do {
        packer->gzip.next_out = packer->block;
        packer->gzip.avail_out = BLOCK;
        deflate(&packer->gzip, last ? Z_FINISH : Z_NO_FLUSH);
        TRY(file_write_all(packer->fd, packer->block, BLOCK - packer->gzip.avail_out));
    } while (!packer->gzip.avail_out);
    return NULL;
}

static void flush(Packer *packer, bool last) {
    if (!packer->error)
        packer->error =
            error_prefix(packer->zstd ? flush_zstd(packer, last) : flush_gzip(packer, last), "%s", packer->path);
    text_cut(&packer->pending, 0);
}

void packer_write(Packer *packer, const void *bytes, size_t length) {
    text_add_bytes(&packer->pending, bytes, length);
    if (packer->pending.length >= BLOCK)
        flush(packer, false);
}

Error *packer_finish(Packer *packer, Error *earlier) {
    if (earlier) {
        error_free(packer->error);
        packer->error = earlier;
    }
    flush(packer, true);
    Error *error = packer->error;
    if ((close(packer->fd) != 0 || (!error && rename(packer->draft, packer->path) != 0)) && !error)
        error = error_system(ERROR_FAILED, "cannot write %s", packer->path);
    if (error)
        unlink(packer->draft);
    ZSTD_freeCCtx(packer->zstd);
    deflateEnd(&packer->gzip);
    text_free(&packer->pending);
    free(packer->path);
    free(packer->draft);
    free(packer);
    return error;
}

Error *packer_pack_file(const char *from, const char *to) {
    AUTO_CLOSE int fd = open(from, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_system(ERROR_FAILED, "%s", from);
    Packer *packer = NULL;
    Error *error = packer_open(to, &packer);
    if (!packer)
        return error;
    AUTO_FREE char *block = memory_zeroed(BLOCK, 1);
    ssize_t length;
    while ((length = read(fd, block, BLOCK)) > 0)
        packer_write(packer, block, (size_t)length);
    return packer_finish(packer, length < 0 ? error_system(ERROR_FAILED, "%s", from) : NULL);
}
