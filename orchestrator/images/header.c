#include "orchestrator/images/header.h"

#include "base/cursor.h"

/* Thumbnails, colour profiles and depth maps come before a JPEG's size. */
enum { SIGNATURE_BYTES = 12, LONGEST_HEADER = 64 << 20 };

typedef struct {
    FILE *file;
    uint8_t start[32];
    size_t start_length, offset;
} Source;

/* EOF at the end. */
static int next_byte(Source *source) {
    int byte = source->offset < source->start_length ? source->start[source->offset]
               : source->offset < LONGEST_HEADER     ? getc_unlocked(source->file)
                                                     : EOF;
    source->offset += byte != EOF;
    return byte;
}

static Error *cut_short(const Source *source, size_t offset) {
    return error_new(ERROR_INPUT, "%s at byte %zu, before its size",
                     ferror(source->file)       ? "it cannot be read"
                     : offset >= LONGEST_HEADER ? "its header still goes on"
                                                : "it ends",
                     offset);
}

/* `bytes` is NULL to skip. */
static Error *take(Source *source, uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        int byte = next_byte(source);
        if (byte == EOF)
            return cut_short(source, source->offset);
        if (bytes)
            bytes[i] = (uint8_t)byte;
    }
    return NULL;
}

static bool has(const Source *source, size_t offset, const char *bytes) {
    return offset + strlen(bytes) <= source->start_length && memcmp(source->start + offset, bytes, strlen(bytes)) == 0;
}

static uint32_t little_endian(const Source *source, size_t offset, size_t width) {
    uint32_t number = 0;
    while (width--)
        number = number << 8 | source->start[offset + width];
    return number;
}

static Error *read_png(Source *source, ImageHeader *header) {
    TRY(take(source, NULL, 24));
    header->width = (uint32_t)load_big_endian(source->start + 16, 4);
    header->height = (uint32_t)load_big_endian(source->start + 20, 4);
    return has(source, 12, "IHDR") ? NULL : error_new(ERROR_INPUT, "there is no IHDR chunk at byte 12");
}

static Error *read_gif(Source *source, ImageHeader *header) {
    header->width = little_endian(source, 6, 2);
    header->height = little_endian(source, 8, 2);
    return take(source, NULL, 10);
}

static Error *read_webp(Source *source, ImageHeader *header) {
    enum { SIDE_BITS = 14, SIDE_MASK = (1 << SIDE_BITS) - 1 };
    TRY(take(source, NULL, has(source, 12, "VP8L") ? 25 : 30));
    if (has(source, 12, "VP8X")) {
        header->width = little_endian(source, 24, 3) + 1;
        header->height = little_endian(source, 27, 3) + 1;
    } else if (has(source, 12, "VP8L") && has(source, 20, "\x2f")) {
        header->width = (little_endian(source, 21, 4) & SIDE_MASK) + 1;
        header->height = (little_endian(source, 21, 4) >> SIDE_BITS & SIDE_MASK) + 1;
    } else if (has(source, 12, "VP8 ") && has(source, 23, "\x9d\x01\x2a")) {
        header->width = little_endian(source, 26, 2) & SIDE_MASK;
        header->height = little_endian(source, 28, 2) & SIDE_MASK;
    } else {
        return error_new(ERROR_INPUT, "there is no picture chunk at byte 12");
    }
    return NULL;
}

/* Like decoders, it passes over padding and stray bytes between segments. */
static Error *next_marker(Source *source, uint8_t *marker) {
    for (uint8_t before = 0;; before = *marker) {
        TRY(take(source, marker, 1));
        if (before == 0xFF && *marker != 0xFF && *marker != 0)
            return NULL;
    }
}

static Error *read_jpeg(Source *source, ImageHeader *header) {
    enum {
        TEM = 0x01,
        SOF0 = 0xC0,
        DHT = 0xC4,
        JPG = 0xC8,
        DAC = 0xCC,
        SOF15 = 0xCF,
        RST0 = 0xD0,
        SOI = 0xD8,
        EOI,
        SOS
    };
    for (uint8_t marker = 0, bytes[5] = {0};;) {
        TRY(next_marker(source, &marker));
        if (marker == SOS || marker == EOI)
            return error_new(ERROR_INPUT, "there is no frame header before byte %zu", source->offset);
        if (marker == TEM || (marker >= RST0 && marker <= SOI))
            continue;
        TRY(take(source, bytes, 2));
        if (marker >= SOF0 && marker <= SOF15 && marker != DHT && marker != JPG && marker != DAC) {
            TRY(take(source, bytes, sizeof bytes));
            header->height = (uint32_t)load_big_endian(bytes + 1, 2);
            header->width = (uint32_t)load_big_endian(bytes + 3, 2);
            return NULL;
        }
        TRY(take(source, NULL, MAX(load_big_endian(bytes, 2), 2) - 2));
    }
}

Error *image_header_read(FILE *in, ImageHeader *header) {
    static const struct {
        const char *name, *signature, *at_byte_8;
        Error *(*read)(Source *source, ImageHeader *header);
    } formats[] = {{"png", "\x89PNG\r\n\x1a\n", NULL, read_png},
                   {"jpeg", "\xff\xd8\xff", NULL, read_jpeg},
                   {"webp", "RIFF", "WEBP", read_webp},
                   {"gif", "GIF8", NULL, read_gif}};
    Source source = {in};
    source.start_length = fread(source.start, 1, sizeof source.start, in);
    *header = (ImageHeader){0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!has(&source, 0, formats[i].signature) || (formats[i].at_byte_8 && !has(&source, 8, formats[i].at_byte_8)))
            continue;
        header->format = formats[i].name;
        TRY(formats[i].read(&source, header));
        return MIN(header->width, header->height) && MAX(header->width, header->height) <= LONGEST_IMAGE_SIDE
                   ? NULL
                   : error_new(ERROR_INPUT, "its header gives the size %u × %u", header->width, header->height);
    }
    return source.start_length < SIGNATURE_BYTES
               ? cut_short(&source, source.start_length)
               : error_new(ERROR_INPUT, "there is no PNG, JPEG, WebP or GIF signature at byte 0");
}
