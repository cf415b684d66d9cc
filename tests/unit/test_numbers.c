#include "testing.h"

#include "base/cursor.h"
#include "base/intmap.h"
#include "heap/v8/numbers.h"

#include <inttypes.h>

enum { COUNT = 20000 };

typedef size_t Parser(const uint8_t *bytes, size_t length, uint64_t *values, size_t *count);

static Parser *const PARSERS[] = {numbers_parse, numbers_parse_portably};

static size_t parse(Parser *parser, const Text *text, uint64_t **values, size_t *count) {
    AUTO_FREE uint8_t *padded = memory_zeroed(text->length + CURSOR_PADDING, 1);
    memcpy(padded, text_string(text), text->length);
    *values = memory_resize(*values, text->length / 2 + NUMBERS_SPARE, sizeof **values);
    return parser(padded, text->length, *values, count);
}

TEST(numbers_of_every_length_at_every_alignment) {
    static const char *const separators[] = {",", "\n,", ", ", ",\r\n\t"};
    static uint64_t expected[COUNT];
    AUTO_TEXT Text text = {0};
    for (uint64_t i = 0; i < COUNT; i++) {
        uint64_t random = hash_integer(hash_integer(i + 1));
        expected[i] = i % 1000 < 100 ? random % 10 : random >> random % 64;
        text_addf(&text, "%" PRIu64 "%s", expected[i], separators[i % 1000 < 100 ? 0 : random >> 62]);
    }
    for (size_t i = 0; i < COUNT_OF(PARSERS); i++) {
        AUTO_FREE uint64_t *values = NULL;
        size_t count = 0;
        assert_int_equal(parse(PARSERS[i], &text, &values, &count), text.length);
        assert_int_equal(count, COUNT);
        assert_memory_equal(values, expected, sizeof expected);
    }
}

TEST(the_first_foreign_byte_is_located) {
    for (size_t place = 0; place < 200; place++) {
        AUTO_TEXT Text text = {0};
        while (text.length < 200)
            text_add(&text, "123,");
        text.data[place] = "-.e\xFF"[place % 4];
        for (size_t i = 0; i < COUNT_OF(PARSERS); i++) {
            AUTO_FREE uint64_t *values = NULL;
            assert_int_equal(parse(PARSERS[i], &text, &values, &(size_t){0}), place);
        }
    }
}

RUN_TESTS(CASE(numbers_of_every_length_at_every_alignment), CASE(the_first_foreign_byte_is_located))
