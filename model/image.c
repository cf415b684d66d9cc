#include "model/image.h"

#include "base/units.h"

#include <ctype.h>
#include <math.h>

enum { BYTES_PER_PIXEL = 4 };

static const double LONGEST_SIDE = 1 << 24, LARGEST_FILE = 1e12;

/* The pixels are KOOM's figure: more than 768 x 1366. */
const ImageLimits DEFAULT_IMAGE_LIMITS = {
    .decoded_bytes = 1 << 20, .view_ratio = 4, .pixels = 1049089, .file_bytes = 1 << 20};

ShownImage image_new(const char *name, const char *page) {
    return (ShownImage){string_copy(name), string_copy(page), NAN, NAN, NAN, NAN, NAN};
}

double image_decoded_bytes(const ShownImage *image) {
    return image->width * image->height * BYTES_PER_PIXEL;
}

bool image_is_large(const ShownImage *image, const ImageLimits *limits) {
    double pixels = image->width * image->height, view_pixels = image->view_width * image->view_height;
    if (image->file_bytes >= limits->file_bytes)
        return true;
    if (view_pixels > 0)
        return image_decoded_bytes(image) >= limits->decoded_bytes && pixels > limits->view_ratio * view_pixels;
    return pixels >= limits->pixels;
}

/* Words with a digit are row numbers, user ids or a build's hashes. */
static char *without_numbers(const char *text, size_t length) {
    Text out = {0};
    for (size_t at = 0, end; at < length; at = end) {
        bool has_digit = false;
        for (end = at; end < length && isalnum((unsigned char)text[end]); end++)
            has_digit |= isdigit((unsigned char)text[end]) != 0;
        end = MAX(end, at + 1);
        text_add_bytes(&out, has_digit ? "*" : text + at, has_digit ? 1 : end - at);
    }
    return text_take(&out);
}

/* "android.widget.ImageView#cover", as opposed to "img#cover.wide". */
static bool is_java_view(const char *level) {
    const char *dot = memrchr(level, '.', strcspn(level, "#"));
    return dot && isupper((unsigned char)dot[1]);
}

/* A scenario's "player", a path's "/player" and a dump's "com.example.PlayerActivity" are one page. */
static char *page_key(const char *page) {
    const char *start = is_java_view(page) ? strrchr(page, '.') + 1 : page + strspn(page, "/");
    char *key = without_numbers(start, strlen(start) - (string_ends(start, "Activity") ? strlen("Activity") : 0));
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return key;
}

/* A dump knows only the number of an Android view's id, so there the page stands in for ids. Elements with an id or a
 * class need no page, and a header that every page has stays one place. */
static void sign_place(const ShownImage *image, Strings *signature) {
    bool is_named = false;
    vector_each (level, &image->hierarchy) {
        bool is_java = is_java_view(*level);
        is_named |= !is_java && strpbrk(*level, "#.");
        vector_push(signature, without_numbers(*level, is_java ? strcspn(*level, "#") : strlen(*level)));
    }
    if (!is_named || is_java_view(image->hierarchy.items[0]))
        vector_push(signature, page_key(image->page ? image->page : ""));
}

static char *describe(const ShownImage *image) {
    Text out = {0};
    if (isnan(image_decoded_bytes(image)))
        text_add(&out, "an image of unknown size");
    else
        text_addf(&out, "%.0f × %.0f pixels (%s decoded)", image->width, image->height,
                  units_bytes(image_decoded_bytes(image)).text);
    if (!isnan(image->file_bytes))
        text_addf(&out, " from a file of %s", units_bytes(image->file_bytes).text);
    if (image->view_width * image->view_height > 0)
        text_addf(&out, " in a view of %.0f × %.0f", image->view_width, image->view_height);
    if (image->page && *image->page)
        text_addf(&out, ", on the page %s", image->page);
    return text_take(&out);
}

Finding image_finding(const ShownImage *image) {
    Finding finding = finding_new(RULE_LARGE_IMAGE, image->hierarchy.count ? image->hierarchy.items[0] : "image");
    finding.severity = SEVERITY_ADVICE;
    finding.confidence = CONFIDENCE_CONFIRMED;
    finding.count = 1;
    finding.retained_bytes = fmax(image_decoded_bytes(image), 0);
    finding.message = describe(image);
    finding.image = memory_zeroed(1, sizeof *finding.image);
    *finding.image = image_copy(image);
    sign_place(image, &finding.signature);
    finding_seal(&finding);
    return finding;
}

static void put_size(json_t *object, const char *key, double size) {
    if (!isnan(size))
        json_object_set_new(object, key, json_measure(size));
}

json_t *image_to_json(const ShownImage *image) {
    json_t *object = json_object();
    json_put_text(object, "name", image->name);
    json_put_text(object, "page", image->page);
    put_size(object, "width", image->width);
    put_size(object, "height", image->height);
    put_size(object, "file_bytes", image->file_bytes);
    put_size(object, "view_width", image->view_width);
    put_size(object, "view_height", image->view_height);
    json_object_set_new(object, "hierarchy", json_texts(&image->hierarchy));
    return object;
}

static double get_size(const json_t *object, const char *key, double most) {
    double size = round(json_get_number(object, key));
    return size > 0 && size <= most ? size : NAN;
}

ShownImage image_from_json(const json_t *object) {
    ShownImage image = {
        .name = json_copy_text(object, "name"),
        .page = json_copy_text(object, "page"),
        .width = get_size(object, "width", LONGEST_SIDE),
        .height = get_size(object, "height", LONGEST_SIDE),
        .file_bytes = get_size(object, "file_bytes", LARGEST_FILE),
        .view_width = get_size(object, "view_width", LONGEST_SIDE),
        .view_height = get_size(object, "view_height", LONGEST_SIDE),
    };
    json_each (level, json_object_get(object, "hierarchy"))
        if (json_is_string(level) && image.hierarchy.count < MOST_VIEW_LEVELS)
            strings_add(&image.hierarchy, json_string_value(level));
    return image;
}

ShownImage image_copy(const ShownImage *image) {
    AUTO_JSON json_t *object = image_to_json(image);
    return image_from_json(object);
}

void image_free(ShownImage *image) {
    free(image->name);
    free(image->page);
    strings_free(&image->hierarchy);
    *image = (ShownImage){0};
}

void image_counts_add(ImageCounts *counts, const char *page, int64_t shown, int64_t large) {
    vector_each (row, counts)
        if (string_equal(row->page, page)) {
            row->shown += shown;
            row->large += large;
            return;
        }
    vector_push(counts, (PageImages){string_copy(page), shown, large});
}

json_t *image_counts_to_json(const ImageCounts *counts) {
    json_t *rows = json_array();
    vector_each (row, counts)
        json_array_append_new(rows, json_pack("{s:o, s:I, s:I, s:o}", "page", json_text(row->page), "shown",
                                              (json_int_t)row->shown, "large", (json_int_t)row->large, "rate",
                                              json_measure((double)row->large / (double)MAX(row->shown, 1))));
    return rows;
}

void image_counts_from_json(const json_t *rows, ImageCounts *counts) {
    json_each (row, rows)
        image_counts_add(counts, json_view_text(row, "page"), json_get_integer(row, "shown"),
                         json_get_integer(row, "large"));
}

void image_counts_free(ImageCounts *counts) {
    vector_each (row, counts)
        free(row->page);
    vector_free(counts);
}
