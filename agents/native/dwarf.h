/* The number formats of .eh_frame. Reading past the end gives zeros and marks the reader as failed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *at, *end;
    bool failed;
} Reader;

enum {
    ENCODING_POINTER = 0x00,
    ENCODING_ULEB = 0x01,
    ENCODING_U16 = 0x02,
    ENCODING_U32 = 0x03,
    ENCODING_U64 = 0x04,
    ENCODING_SLEB = 0x09,
    ENCODING_S16 = 0x0A,
    ENCODING_S32 = 0x0B,
    ENCODING_S64 = 0x0C,
    ENCODING_FORMAT = 0x0F,
    ENCODING_FROM_HERE = 0x10,
    ENCODING_FROM_HEADER = 0x30,
    ENCODING_BASE = 0x70,
};

static inline Reader read_part(Reader *reader, uint64_t bytes) {
    if (bytes > (uint64_t)(reader->end - reader->at)) {
        *reader = (Reader){reader->end, reader->end, true};
        return *reader;
    }
    reader->at += bytes;
    return (Reader){reader->at - bytes, reader->at, false};
}

static inline uint64_t read_fixed(Reader *reader, size_t bytes) {
    uint64_t value = 0;
    Reader part = read_part(reader, bytes);
    if (!part.failed)
        memcpy(&value, part.at, bytes);
    return value;
}

static inline uint8_t read_byte(Reader *reader) {
    return (uint8_t)read_fixed(reader, 1);
}

static inline uint64_t read_leb(Reader *reader, bool is_signed) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = read_byte(reader);
        value |= (uint64_t)(byte & 0x7F) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 64);
    return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static inline uint64_t read_uleb(Reader *reader) {
    return read_leb(reader, false);
}

static inline int64_t read_sleb(Reader *reader) {
    return (int64_t)read_leb(reader, true);
}

static inline uint64_t read_encoded(Reader *reader, uint8_t encoding) {
    uint64_t base = (encoding & ENCODING_BASE) == ENCODING_FROM_HERE ? (uintptr_t)reader->at : 0;
    switch (encoding & ENCODING_FORMAT) {
    case ENCODING_POINTER:
    case ENCODING_U64:
    case ENCODING_S64:
        return base + read_fixed(reader, 8);
    case ENCODING_U32:
        return base + read_fixed(reader, 4);
    case ENCODING_S32:
        return base + (uint64_t)(int32_t)read_fixed(reader, 4);
    case ENCODING_U16:
        return base + read_fixed(reader, 2);
    case ENCODING_S16:
        return base + (uint64_t)(int16_t)read_fixed(reader, 2);
    case ENCODING_ULEB:
        return base + read_uleb(reader);
    case ENCODING_SLEB:
        return base + (uint64_t)read_sleb(reader);
    default:
        reader->failed = true;
        return 0;
    }
}
