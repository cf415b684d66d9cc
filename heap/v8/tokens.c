#include "heap/v8/tokens.h"

#include "base/escape.h"

#include <inttypes.h>

enum { KEPT_BYTES = 1024, UNICODE_ESCAPE = 6 };

uint8_t token_peek(Cursor *cursor) {
    for (;; cursor->at++) {
        if (cursor->at == cursor->end && !cursor_fill(cursor, 1))
            return 0;
        uint8_t byte = *cursor->at;
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return byte;
    }
}

bool token_take(Cursor *cursor, char wanted) {
    bool found = token_peek(cursor) == (uint8_t)wanted;
    cursor->at += found;
    return found;
}

Error *token_unexpected(Cursor *cursor, const char *expected) {
    if (cursor_offset(cursor) >= cursor->file_size || cursor->overrun)
        return error_new(ERROR_INPUT, "the snapshot is cut short at byte %" PRIu64, cursor->file_size);
    return error_new(ERROR_INPUT, "expected %s at byte %" PRIu64, expected, cursor_offset(cursor));
}

Error *token_expect(Cursor *cursor, char wanted) {
    return token_take(cursor, wanted) ? NULL : token_unexpected(cursor, (char[]){'\'', wanted, '\'', 0});
}

/* The value of the \uXXXX at the cursor, or 0. */
static uint32_t peek_unicode(Cursor *cursor) {
    if ((cursor->end - cursor->at < UNICODE_ESCAPE && !cursor_fill(cursor, UNICODE_ESCAPE)) ||
        memcmp(cursor->at, "\\u", 2) != 0)
        return 0;
    char digits[5] = {0};
    memcpy(digits, cursor->at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

static uint32_t take_escape(Cursor *cursor) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    uint32_t unit = peek_unicode(cursor);
    if (!unit) {
        cursor->at++;
        uint32_t letter = (uint32_t)cursor_number(cursor, 1);
        const char *known = letter ? strchr(letters, (int)letter) : NULL;
        return known ? (uint32_t)meanings[known - letters] : MAX(letter, 1);
    }
    cursor->at += UNICODE_ESCAPE;
    uint32_t low = unit >> 10 == 0xD800 >> 10 ? peek_unicode(cursor) : 0;
    if (low >> 10 != 0xDC00 >> 10)
        return unit;
    cursor->at += UNICODE_ESCAPE;
    return 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF));
}

static Error *take_string(Cursor *cursor, Text *out, size_t most) {
    TRY(token_expect(cursor, '"'));
    for (;;) {
        const uint8_t *stop = cursor->at + strcspn((const char *)cursor->at, "\"\\"); /* the window ends in zeros */
        if (out && out->length < most)
            text_add_bytes(out, cursor->at, MIN((size_t)(stop - cursor->at), most));
        cursor->at = stop;
        if (stop == cursor->end) {
            if (!cursor_fill(cursor, 1))
                return token_unexpected(cursor, "'\"'");
        } else if (*stop == '\\') {
            uint32_t codepoint = take_escape(cursor);
            if (out && out->length < most)
                escape_add_codepoint(out, codepoint);
        } else if (*cursor->at++ == '"') {
            return NULL;
        }
    }
}

Error *token_string(Cursor *cursor, Text *out) {
    return take_string(cursor, out, KEPT_BYTES);
}

Error *token_whole_string(Cursor *cursor, Text *out) {
    return take_string(cursor, out, SIZE_MAX);
}

Error *token_skip_value(Cursor *cursor) {
    for (size_t depth = 0;;) {
        uint8_t byte = token_peek(cursor);
        bool closes = byte == ']' || byte == '}';
        if (!byte)
            return token_unexpected(cursor, "a value");
        if (!depth && (closes || byte == ','))
            return NULL;
        if (byte == '"') {
            TRY(token_string(cursor, NULL));
            continue;
        }
        depth += byte == '[' || byte == '{';
        depth -= closes;
        cursor->at++;
        if (depth)
            cursor->at += strcspn((const char *)cursor->at, "\"[]{}");
    }
}
