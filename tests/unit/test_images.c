#include "model/image_survey.h"
#include "orchestrator/images/package.h"
#include "testing.h"

typedef struct {
    const char *bytes;
    size_t length;
} Seed;

#define SEED(text) \
    { text, sizeof(text) - 1 }

/* Each is 300 by 200. */
static const Seed HEADERS[] = {
    SEED("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x2c\0\0\0\xc8"),
    SEED("GIF89a\x2c\x01\xc8\0"),
    SEED("\xff\xd8\xff\xe1\0\x0b\xff\xc0\0\x11\x08\0\x01\0\x01\xff\xff\xc4\0\x02\xff\xc2\0\x11\x08\0\xc8\x01\x2c"),
    SEED("RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0\x2b\x01\0\xc7\0\0"),
    SEED("RIFF\0\0\0\0WEBPVP8L\0\0\0\0\x2f\x2b\xc1\x31\0"),
    SEED("RIFF\0\0\0\0WEBPVP8 \0\0\0\0\0\0\0\x9d\x01\x2a\x2c\x41\xc8\x80"),
};

static bool reads(const void *bytes, size_t length, ImageHeader *header) {
    FILE *in = fmemopen((void *)bytes, length, "r");
    AUTO_ERROR Error *error = image_header_read(in, header);
    fclose(in);
    return !error;
}

static uint8_t *mutate(const void *bytes, size_t length, unsigned *seed) {
    uint8_t *copy = memcpy(memory_zeroed(length, 1), bytes, length);
    for (int changes = 1 + rand_r(seed) % 3; changes > 0; changes--)
        copy[(size_t)rand_r(seed) % length] = (uint8_t)(rand_r(seed) % 2 ? rand_r(seed) : -(rand_r(seed) % 2));
    return copy;
}

TEST(a_header_gives_its_size_only_when_it_is_whole) {
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++) {
        ImageHeader header;
        for (size_t length = 1; length < HEADERS[i].length; length++)
            assert_false(reads(HEADERS[i].bytes, length, &header));
        assert_true(reads(HEADERS[i].bytes, HEADERS[i].length, &header));
        assert_int_equal(header.width, 300);
        assert_int_equal(header.height, 200);
    }
}

TEST(a_damaged_header_is_refused_or_gives_a_possible_size) {
    enum { ROUNDS = 60000 };
    unsigned seed = 1, accepted = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        const Seed *whole = &HEADERS[round % COUNT_OF(HEADERS)];
        AUTO_FREE uint8_t *bytes = mutate(whole->bytes, whole->length, &seed);
        ImageHeader header;
        if (!reads(bytes, whole->length, &header))
            continue;
        accepted++;
        assert_in_range(header.width, 1, LONGEST_IMAGE_SIDE);
        assert_in_range(header.height, 1, LONGEST_IMAGE_SIDE);
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static void add_words(Text *out, const uint32_t *words, size_t size) {
    text_add_bytes(out, words, size);
}

#define ADD_WORDS(out, ...) add_words(out, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

enum { POOL_BYTES = 48, PACKAGE_HEADER = 288, TYPE_BYTES = 52 };

static void add_pool(Text *out, const char *only) {
    char string[16] = {(char)strlen(only), (char)strlen(only)};
    snprintf(string + 2, sizeof string - 2, "%s", only);
    ADD_WORDS(out, 0x001C0001, POOL_BYTES, 1, 0, 0x100, 32, 0, 0);
    text_add_bytes(out, string, sizeof string);
}

static Text table_of_one_drawable(void) {
    enum { PACKAGE_BYTES = PACKAGE_HEADER + 2 * POOL_BYTES + TYPE_BYTES };
    Text table = {0};
    ADD_WORDS(&table, 0x000C0002, 12 + POOL_BYTES + PACKAGE_BYTES, 1);
    add_pool(&table, "res/a1.png");
    ADD_WORDS(&table, PACKAGE_HEADER << 16 | 0x0200, PACKAGE_BYTES, [67] = PACKAGE_HEADER, 0,
              PACKAGE_HEADER + POOL_BYTES, 0, 0);
    add_pool(&table, "drawable");
    add_pool(&table, "cover");
    ADD_WORDS(&table, 0x00240201, TYPE_BYTES, 1, 1, 36, 16, 0, 0, 320 << 16, 8, 0, 0x03000008, 0);
    return table;
}

TEST(a_resource_table_names_a_short_path_and_survives_damage) {
    AUTO_TEXT Text table = table_of_one_drawable();
    AUTO_JSON json_t *files = json_object();
    unsigned seed = 1, refused = 0;
    assert_ok(resources_read_table((uint8_t *)table.data, table.length, files));
    assert_made(json_spell(json_object_get(json_object_get(files, "res/a1.png"), "name")), "\"drawable/cover\"");
    assert_int_equal(json_get_integer(json_object_get(files, "res/a1.png"), "density"), 320);
    for (int round = 0; round < 30000; round++) {
        AUTO_FREE uint8_t *bytes = mutate(table.data, table.length, &seed);
        AUTO_ERROR Error *error = resources_read_table(bytes, table.length, files);
        refused += error != NULL;
    }
    assert_true(refused > 0);
}

static char *fingerprint_of(const char *page, const char *view, const char *name) {
    CLEANUP(image_free) ShownImage image = image_new(name, page);
    strings_add(&image.hierarchy, view);
    CLEANUP(finding_free) Finding finding = image_finding(&image);
    return string_copy(finding.fingerprint);
}

TEST(the_place_makes_the_fingerprint) {
    AUTO_FREE char *of_dump = fingerprint_of("PlayerActivity", "android.widget.ImageView#0x7f080001", NULL),
                   *elsewhere = fingerprint_of("FeedActivity", "android.widget.ImageView#0x7f080001", NULL),
                   *of_page = fingerprint_of("/album/7", "img#row-7", "/7.jpg");
    assert_made(fingerprint_of("player", "android.widget.ImageView#cover", "https://example.com/a.jpg"), of_dump);
    assert_string_not_equal(of_dump, elsewhere);
    assert_made(fingerprint_of("home", "img#row-12", "/12.jpg"), of_page);
}

RUN_TESTS(CASE(a_header_gives_its_size_only_when_it_is_whole),
          CASE(a_damaged_header_is_refused_or_gives_a_possible_size),
          CASE(a_resource_table_names_a_short_path_and_survives_damage), CASE(the_place_makes_the_fingerprint))
