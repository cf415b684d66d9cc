/* Strings that name nothing are written as empty ones. */
#include "heap/trim.h"

#include "heap/v8/snapshot.h"
#include "heap/v8/tokens.h"

enum { WINDOW = 256 << 10 };

static Error *copy_until(Cursor *cursor, uint64_t end, Packer *out) {
    while (cursor_offset(cursor) < end) {
        size_t length = MIN(end - cursor_offset(cursor), WINDOW);
        const uint8_t *bytes = cursor_take(cursor, length);
        if (!bytes)
            return token_unexpected(cursor, "more");
        packer_write(out, bytes, length);
    }
    return NULL;
}

Error *trim_snapshot(const DumpFile *file, Packer *out) {
    AUTO_PAGES uint8_t *is_name = NULL;
    uint64_t strings_at = 0;
    TRY(snapshot_find_names(file->fd, file->size, &strings_at, &is_name));
    CLEANUP(cursor_close) Cursor scanner, copier;
    cursor_open(&scanner, file->fd, file->size, WINDOW);
    cursor_open(&copier, file->fd, file->size, WINDOW);
    cursor_seek(&scanner, strings_at);
    TRY(token_expect(&scanner, '['));
    size_t index = 0;
    do {
        token_peek(&scanner);
        uint64_t start = cursor_offset(&scanner);
        TRY(token_string(&scanner, NULL));
        if (!is_name[index++]) {
            TRY(copy_until(&copier, start + 1, out));
            cursor_seek(&copier, cursor_offset(&scanner) - 1);
        }
    } while (token_take(&scanner, ','));
    return copy_until(&copier, file->size, out);
}
