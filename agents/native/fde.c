#include "fde.h"

enum { MOST_HEADER_BYTES = 24 };

typedef struct {
    int32_t function, entry; /* from the header */
} IndexRow;

/* The last entry that begins at or before the address. Every linker writes the index in this one encoding. */
static const uint8_t *search_index(const uint8_t *header, uintptr_t address) {
    if (header[0] != 1 || header[3] != (ENCODING_FROM_HEADER | ENCODING_S32))
        return NULL;
    Reader reader = {header + 4, header + MOST_HEADER_BYTES};
    read_encoded(&reader, header[1]);
    uint64_t low = 0, high = read_encoded(&reader, header[2]);
    if (reader.failed)
        return NULL;
    const IndexRow *rows = (const void *)reader.at;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (rows[middle].function <= (intptr_t)(address - (uintptr_t)header))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? header + rows[low - 1].entry : NULL;
}

static Reader open_entry(const uint8_t *entry) {
    uint32_t length;
    memcpy(&length, entry, sizeof length);
    entry += sizeof length;
    return (Reader){entry, entry + (length == UINT32_MAX ? 0 : length)}; /* no tool writes the 64-bit form */
}

static bool read_extras(Reader extras, const uint8_t *letters, Fde *fde) {
    for (; *letters; letters++) {
        if (*letters == 'R')
            fde->address_encoding = read_byte(&extras);
        else if (*letters == 'P')
            read_encoded(&extras, read_byte(&extras));
        else if (*letters == 'L')
            read_byte(&extras);
        else if (*letters == 'S')
            fde->is_signal_frame = true;
        else if (*letters != 'B' && *letters != 'G') /* arm64's signing key and tagged frames */
            return false;
    }
    return !extras.failed;
}

static bool read_common(Reader reader, Fde *fde) {
    if (read_fixed(&reader, 4) != 0)
        return false;
    uint8_t version = read_byte(&reader);
    const uint8_t *letters = reader.at;
    while (read_byte(&reader))
        continue;
    fde->code_unit = read_uleb(&reader);
    fde->data_unit = read_sleb(&reader);
    fde->return_register = version == 1 ? read_byte(&reader) : read_uleb(&reader);
    if (reader.failed || (version != 1 && version != 3))
        return false;
    fde->has_extras = letters[0] == 'z';
    if (fde->has_extras ? !read_extras(read_part(&reader, read_uleb(&reader)), letters + 1, fde) : letters[0] != 0)
        return false;
    fde->common_program = reader;
    return true;
}

bool fde_find(const uint8_t *header, uintptr_t address, Fde *fde) {
    *fde = (Fde){0};
    const uint8_t *entry = header ? search_index(header, address) : NULL;
    if (!entry)
        return false;
    Reader reader = open_entry(entry);
    const uint8_t *anchor = reader.at;
    uint64_t back_to_common = read_fixed(&reader, 4);
    if (!back_to_common || !read_common(open_entry(anchor - back_to_common), fde))
        return false;
    fde->begin = read_encoded(&reader, fde->address_encoding);
    uint64_t length = read_encoded(&reader, fde->address_encoding & ENCODING_FORMAT);
    if (fde->has_extras)
        read_part(&reader, read_uleb(&reader));
    fde->program = reader;
    return !reader.failed && address - fde->begin < length;
}
