/* resources.arsc: nested chunks, each with a type, the size of its header and its whole size. */
#include "model/image_limits.h"
#include "orchestrator/images/resources.h"

enum { CHUNK_TABLE = 0x0002, CHUNK_PACKAGE = 0x0200, CHUNK_TYPE = 0x0201, CHUNK_HEADER = 8, LONGEST_STRING = 1024 };

typedef struct {
    const uint8_t *bytes;
    size_t length;
} Span;

typedef struct {
    Span values, types, keys; /* pools of strings */
    json_t *files;
} Table;

/* Little-endian; 0 past the end. */
static size_t number(Span span, size_t offset, size_t width) {
    size_t value = 0;
    for (size_t i = offset + width <= span.length ? width : 0; i-- > 0;)
        value = value << 8 | span.bytes[offset + i];
    return value;
}

/* Empty unless it lies wholly inside. */
static Span chunk_at(Span outer, size_t offset) {
    size_t length = number(outer, offset + 4, 4);
    return length >= CHUNK_HEADER && offset + length <= outer.length ? (Span){outer.bytes + offset, length} : (Span){0};
}

static size_t header_size(Span chunk) {
    return MAX(CHUNK_HEADER, number(chunk, 2, 2));
}

/* Names and paths of resources are ASCII, in either of a pool's encodings. */
static char *pool_string(Span pool, size_t index) {
    enum { IS_UTF8 = 0x100, IS_LONG = 0x80 };
    bool is_utf8 = number(pool, 16, 4) & IS_UTF8;
    size_t at = number(pool, 20, 4) + number(pool, header_size(pool) + 4 * index, 4), width = is_utf8 ? 1 : 2;
    Text text = {0};
    for (int length = 0; length < 2; length++)
        at += is_utf8 && number(pool, at, 1) & IS_LONG ? 2 : 1;
    for (; index < number(pool, 8, 4) && number(pool, at, width) && text.length < LONGEST_STRING; at += width)
        text_add_char(&text, (char)number(pool, at, 1));
    return text_take(&text);
}

static void add_file(const Table *table, Span chunk, size_t key, size_t value) {
    enum { DENSITY_AT = 34, DENSITY_ANY = 0xFFFE };
    AUTO_FREE char *type = pool_string(table->types, number(chunk, 8, 1) - 1);
    if (!string_among(type, WORDS("drawable", "mipmap", "raw")))
        return;
    AUTO_FREE char *path = pool_string(table->values, value), *entry = pool_string(table->keys, key),
                   *name = string_format("%s/%s", type, entry);
    size_t density = number(chunk, DENSITY_AT, 2);
    density = density >= DENSITY_ANY || string_equal(type, "raw") ? 0 : density ? density : BASE_DENSITY;
    if (!json_object_get(table->files, path))
        json_object_set_new(table->files, path,
                            json_pack("{s:o, s:i}", "name", json_text(name), "density", (int)density));
}

/* The entries follow each other, so none of the three forms of their index is needed. */
static void read_entries(const Table *table, Span chunk) {
    enum { IS_MAP = 1, IS_COMPACT = 8, VALUE_STRING = 3, ENTRY_BYTES = 8, VALUE_BYTES = 8, MAP_ITEM_BYTES = 12 };
    for (size_t at = number(chunk, 16, 4); at + ENTRY_BYTES <= chunk.length;) {
        size_t size = MAX(ENTRY_BYTES, number(chunk, at, 2)), flags = number(chunk, at + 2, 2);
        if (flags & IS_COMPACT) {
            if (flags >> 8 == VALUE_STRING)
                add_file(table, chunk, number(chunk, at, 2), number(chunk, at + 4, 4));
            at += ENTRY_BYTES;
        } else if (flags & IS_MAP) {
            at += size + MAP_ITEM_BYTES * number(chunk, at + 12, 4);
        } else {
            if (number(chunk, at + size + 3, 1) == VALUE_STRING)
                add_file(table, chunk, number(chunk, at + 4, 4), number(chunk, at + size + 4, 4));
            at += size + VALUE_BYTES;
        }
    }
}

static Error *read_chunks(Table *table, Span outer, size_t wanted, const uint8_t *start,
                          Error *(*read)(Table *, Span, const uint8_t *)) {
    for (size_t at = header_size(outer); at < outer.length; at += chunk_at(outer, at).length) {
        Span chunk = chunk_at(outer, at);
        if (!chunk.length)
            return error_new(ERROR_INPUT, "the chunk at byte %zu does not fit", (size_t)(outer.bytes - start) + at);
        TRY(number(chunk, 0, 2) == wanted ? read(table, chunk, start) : NULL);
    }
    return NULL;
}

static Error *read_type(Table *table, Span chunk, const uint8_t *start) {
    (void)start;
    read_entries(table, chunk);
    return NULL;
}

static Error *read_package(Table *table, Span package, const uint8_t *start) {
    enum { TYPES_AT = 268, KEYS_AT = 276 };
    table->types = chunk_at(package, number(package, TYPES_AT, 4));
    table->keys = chunk_at(package, number(package, KEYS_AT, 4));
    return read_chunks(table, package, CHUNK_TYPE, start, read_type);
}

Error *resources_read_table(const uint8_t *bytes, size_t length, json_t *files) {
    Span whole = chunk_at((Span){bytes, length}, 0);
    if (number(whole, 0, 2) != CHUNK_TABLE)
        return error_new(ERROR_INPUT, "there is no whole resource table at byte 0");
    Table table = {chunk_at(whole, header_size(whole)), .files = files};
    return read_chunks(&table, whole, CHUNK_PACKAGE, bytes, read_package);
}
