#include "orchestrator/images/package.h"

#include "base/files.h"
#include "base/intmap.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <zip.h>

enum { LARGEST_TABLE = 256 << 20 };

static const char TABLE[] = "resources.arsc";

static bool has_extension(const char *file, const char *const *extensions) {
    const char *dot = strrchr(path_name(file), '.');
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

static bool is_named_as_image(const char *file) {
    return has_extension(file, WORDS("png", "jpg", "jpeg", "webp", "gif"));
}

static void add_problem(PackagedImages *images, const char *file, const char *problem) {
    vector_push(images, (PackagedImage){string_copy(file), {string_copy(file)}, .problem = string_copy(problem)});
}

/* Takes the image, and closes `in`. The content decides what is an image, and the name what should have been one. */
static void add_file(PackagedImages *images, PackagedImage image, FILE *in, const char *why_not_open) {
    AUTO_ERROR Error *error = in ? image_header_read(in, &image.header) : error_new(ERROR_INPUT, "%s", why_not_open);
    if (in)
        fclose(in);
    image.is_other_format = error && has_extension(image.file, WORDS("avif", "heic", "heif", "bmp", "tif", "tiff"));
    image.problem = error ? string_copy(image.is_other_format ? "its format is not read" : error->message) : NULL;
    vector_push(images, image);
    if (error && !image.header.format && !image.is_other_format && !is_named_as_image(image.file)) {
        free(image.file);
        free(image.resource.name);
        free(image.problem);
        images->count--;
    }
}

typedef struct {
    const char *root, *label;
    IntMap folders; /* by inode, since links can form a loop */
    PackagedImages *images;
} Listing;

static void list_path(Listing *listing, const char *inner) {
    AUTO_FREE char *path = *inner ? path_join(listing->root, inner) : string_copy(listing->root);
    AUTO_FREE char *file = *inner ? path_join(listing->label, inner) : string_copy(listing->label);
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT || is_named_as_image(file))
            add_problem(listing->images, file, strerror(errno));
    } else if (S_ISREG(status.st_mode)) {
        PackagedImage image = {string_copy(file), resource_of_path(path, file), .file_bytes = (double)status.st_size};
        FILE *in = fopen(path, "rbe");
        add_file(listing->images, image, in, strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        uint32_t *visit = intmap_slot(&listing->folders, hash_integer(status.st_dev) ^ status.st_ino);
        AUTO_STRINGS Strings names = {0};
        AUTO_ERROR Error *unlisted = *visit == NONE ? folder_list(path, &names) : NULL;
        *visit = 0;
        if (unlisted)
            add_problem(listing->images, file, unlisted->message);
        vector_each (name, &names) {
            AUTO_FREE char *below = string_format("%s%s%s", inner, *inner ? "/" : "", *name);
            if (**name != '.')
                list_path(listing, below);
        }
    }
}

static ssize_t read_entry(void *entry, char *bytes, size_t length) {
    return zip_fread(entry, bytes, length);
}

static int close_entry(void *entry) {
    return zip_fclose(entry);
}

static FILE *open_entry(zip_t *archive, zip_uint64_t index) {
    zip_file_t *entry = zip_fopen_index(archive, index, 0);
    return entry ? fopencookie(entry, "r", (cookie_io_functions_t){.read = read_entry, .close = close_entry}) : NULL;
}

static Error *read_table(zip_t *archive, json_t *files) {
    zip_stat_t status;
    if (zip_stat(archive, TABLE, 0, &status) != 0)
        return NULL;
    FILE *in = status.size <= LARGEST_TABLE ? open_entry(archive, status.index) : NULL;
    if (!in)
        return error_new(ERROR_INPUT, "%s", status.size > LARGEST_TABLE ? "it is too large" : zip_strerror(archive));
    AUTO_FREE uint8_t *bytes = memory_zeroed(status.size + 1, 1);
    size_t length = fread(bytes, 1, status.size, in);
    fclose(in);
    return resources_read_table(bytes, length, files);
}

static void list_entry(zip_t *archive, zip_uint64_t index, const json_t *table, PackagedImages *images) {
    zip_stat_t status;
    if (zip_stat_index(archive, index, 0, &status) != 0) {
        AUTO_FREE char *name = string_format("entry %llu", (unsigned long long)index);
        add_problem(images, name, zip_strerror(archive));
    } else if (has_extension(status.name, WORDS("apk", "hap", "hsp")) && !strstr(status.name, "assets/")) {
        add_problem(images, status.name, "it is a package inside the package; unpack it, and name it");
    } else if (!string_ends(status.name, "/")) {
        const json_t *row = json_object_get(table, status.name);
        Resource resource = row ? (Resource){json_require_text(row, "name"), json_get_number(row, "density")}
                                : resource_of_path(status.name, status.name);
        FILE *in = open_entry(archive, index);
        add_file(images, (PackagedImage){string_copy(status.name), resource, .file_bytes = (double)status.size}, in,
                 zip_strerror(archive));
    }
}

static Error *list_archive(const char *path, PackagedImages *images) {
    int code = 0;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t failure;
        zip_error_init_with_code(&failure, code);
        Error *error =
            error_new(ERROR_INPUT, "it is no folder, image or whole package (%s)", zip_error_strerror(&failure));
        zip_error_fini(&failure);
        return error;
    }
    AUTO_JSON json_t *table = json_object();
    AUTO_ERROR Error *unread = read_table(archive, table);
    if (unread)
        add_problem(images, TABLE, unread->message);
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); index++)
        list_entry(archive, (zip_uint64_t)index, table, images);
    zip_discard(archive);
    return NULL;
}

static int by_file(const void *a, const void *b) {
    return strcmp(((const PackagedImage *)a)->file, ((const PackagedImage *)b)->file);
}

Error *package_list_images(const char *path, const char *label, PackagedImages *images) {
    struct stat status;
    if (stat(path, &status) != 0)
        return error_system(ERROR_INPUT, "%s", label);
    if (S_ISREG(status.st_mode) && !is_named_as_image(path)) {
        TRY(error_prefix(list_archive(path, images), "%s", label));
    } else {
        AUTO_FREE char *root = path_absolute(path);
        Listing listing = {root, label, .images = images};
        list_path(&listing, "");
        intmap_free(&listing.folders);
    }
    vector_sort(images, by_file);
    return NULL;
}

void packaged_images_free(PackagedImages *images) {
    vector_each (image, images) {
        free(image->file);
        free(image->resource.name);
        free(image->problem);
    }
    vector_free(images);
}
