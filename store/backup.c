/* A backup is a zip file: leaklab.db, which is SQLite whatever the lab runs on, and files by their path in the home. */
#include "base/files.h"
#include "store/connection.h"
#include "store/copying.h"
#include "store/upkeep.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

enum { BLOCK = 64 << 10, PATIENCE_SECONDS = 60 };
static const char *const FOLDERS[] = {"runs", "inquiries", "packages", NULL};

/* By their path in the home. */
static void list_files(const char *home, const char *inner, Strings *files) {
    AUTO_FREE char *folder = path_join(home, inner);
    AUTO_STRINGS Strings names = {0};
    error_free(folder_list(folder, &names));
    vector_each (name, &names) {
        AUTO_FREE char *relative = path_join(inner, *name), *path = path_join(home, relative);
        if (folder_exists(path))
            list_files(home, relative, files);
        else if (!string_ends(*name, ".part"))
            strings_add(files, relative);
    }
}

static Error *copy_with_file(Store *store, const char *path, bool is_restoring, Tidings *tidings) {
    Database *file = NULL;
    Error *error = database_open(path, PATIENCE_SECONDS, &file);
    error = error ? error : store_migrate(file);
    error = error ? error
                  : store_located(store, copy_tables(is_restoring ? file : store->database,
                                                     is_restoring ? store->database : file, &tidings->rows));
    /* Closing would move the log into the file too, but says nothing when that fails. */
    error = error || is_restoring ? error : database_do(file, "PRAGMA journal_mode = DELETE", NULL);
    database_close(file);
    return error;
}

static Error *add_file(zip_t *zip, const char *name, const char *path) {
    zip_source_t *source = zip_source_file(zip, path, 0, -1);
    zip_int64_t index = source ? zip_file_add(zip, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        zip_source_free(source);
        return error_new(ERROR_FAILED, "%s: %s", path, zip_strerror(zip));
    }
    zip_set_file_compression(zip, (zip_uint64_t)index, string_ends(name, ".zst") ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 1);
    return NULL;
}

/* The zip is written last, and a file may be pruned before then. A second link keeps it. */
static Error *fill(Store *store, zip_t *zip, const char *scratch, bool with_dumps, Tidings *tidings) {
    AUTO_FREE char *database = path_join(scratch, "leaklab.db");
    AUTO_STRINGS Strings files = {0};
    TRY(copy_with_file(store, database, false, tidings));
    TRY(add_file(zip, "leaklab.db", database));
    for (const char *const *folder = FOLDERS; *folder; folder++)
        list_files(store->home, *folder, &files);
    vector_each (name, &files) {
        AUTO_FREE char *path = path_join(store->home, *name),
                       *kept = string_format("%s/%zu", scratch, (size_t)(name - files.items));
        bool is_dump = strstr(*name, "-dump") != NULL;
        if ((is_dump && (!with_dumps || !(string_ends(*name, ".zst") || string_ends(*name, ".json")))) ||
            !file_exists(path))
            continue;
        TRY(add_file(zip, *name, link(path, kept) == 0 ? kept : path));
        tidings->files++;
    }
    return NULL;
}

static Error *open_zip(const char *path, int flags, zip_t **zip) {
    int code = 0;
    zip_error_t cause;
    if ((*zip = zip_open(path, flags, &code)))
        return NULL;
    zip_error_init_with_code(&cause, code);
    Error *error = error_new(ERROR_INPUT, "%s: %s", path, zip_error_strerror(&cause));
    zip_error_fini(&cause);
    return error;
}

static Error *make_scratch(const Store *store, char **scratch) {
    *scratch = string_format("%s/copying-%d", store->home, getpid());
    folder_remove(*scratch);
    return folder_make(*scratch);
}

Error *store_backup(Store *store, const char *path, bool with_dumps, Tidings *tidings) {
    AUTO_FREE char *scratch = NULL;
    zip_t *zip = NULL;
    TRY(open_zip(path, ZIP_CREATE | ZIP_TRUNCATE, &zip));
    mode_t mask = umask(077);
    Error *error = make_scratch(store, &scratch);
    error = error ? error : fill(store, zip, scratch, with_dumps, tidings);
    if (!error && zip_close(zip) != 0)
        error = error_new(ERROR_FAILED, "%s: %s", path, zip_strerror(zip));
    if (error)
        zip_discard(zip);
    umask(mask);
    folder_remove(scratch);
    tidings->bytes = file_size(path);
    return error;
}

static bool belongs_in_a_home(const char *name) {
    AUTO_FREE char *top = string_until(name, "/");
    return string_equal(name, "leaklab.db") ||
           (string_among(top, FOLDERS) && !strstr(name, "..") && !string_ends(name, "/"));
}

static Error *extract(zip_t *zip, zip_uint64_t index, const char *path) {
    AUTO_FREE char *folder = path_folder(path);
    TRY(folder_make(folder));
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_system(ERROR_FAILED, "cannot write %s", path);
    zip_file_t *entry = zip_fopen_index(zip, index, 0);
    if (!entry)
        return error_new(ERROR_INPUT, "%s", zip_strerror(zip));
    char block[BLOCK];
    Error *error = NULL;
    for (zip_int64_t got; !error && (got = zip_fread(entry, block, sizeof block)) != 0;)
        error =
            got < 0 ? error_new(ERROR_INPUT, "%s", zip_file_strerror(entry)) : file_write_all(file, block, (size_t)got);
    zip_fclose(entry);
    return error;
}

static Error *share_all(const Store *store) {
    AUTO_STRINGS Strings files = {0};
    AUTO_FREE char *last = NULL;
    for (const char *const *folder = FOLDERS; *folder; folder++)
        list_files(store->home, *folder, &files);
    vector_each (name, &files) {
        AUTO_FREE char *path = path_join(store->home, *name), *folder = path_folder(path);
        TRY(string_equal(folder, last) ? NULL : store_share(store, folder));
        string_replace(&last, string_copy(folder));
    }
    return NULL;
}

/* Everything is unpacked and checked before the database changes. */
static Error *unpack(Store *store, zip_t *zip, const char *scratch, Tidings *tidings) {
    AUTO_FREE char *database = path_join(scratch, "leaklab.db");
    AUTO_STRINGS Strings files = {0};
    for (zip_int64_t index = 0; index < zip_get_num_entries(zip, 0); index++) {
        const char *name = zip_get_name(zip, (zip_uint64_t)index, 0);
        AUTO_FREE char *path = name && belongs_in_a_home(name) ? path_join(scratch, name) : NULL;
        TRY(path ? error_prefix(extract(zip, (zip_uint64_t)index, path), "%s", name) : NULL);
    }
    if (!file_exists(database))
        return error_new(ERROR_INPUT, "it has no leaklab.db, so it is no backup of a lab");
    TRY(copy_with_file(store, database, true, tidings));
    for (const char *const *folder = FOLDERS; *folder; folder++)
        list_files(scratch, *folder, &files);
    vector_each (name, &files) {
        AUTO_FREE char *from = path_join(scratch, *name), *to = path_join(store->home, *name),
                       *folder = path_folder(to);
        TRY(folder_make(folder));
        if (rename(from, to) != 0)
            return error_system(ERROR_FAILED, "cannot write %s", to);
        tidings->files++;
    }
    return share_all(store);
}

Error *store_restore(Store *store, const char *path, Tidings *tidings) {
    AUTO_FREE char *scratch = NULL;
    zip_t *zip = NULL;
    TRY(open_zip(path, ZIP_RDONLY | ZIP_CHECKCONS, &zip));
    Error *error = make_scratch(store, &scratch);
    error = error ? error : unpack(store, zip, scratch, tidings);
    zip_discard(zip);
    folder_remove(scratch);
    return error_prefix(error, "%s", path);
}

Error *store_move(Store *from, Store *to, Tidings *tidings) {
    int64_t runs = 0;
    TRY(store_integer(to, "SELECT count(*) FROM runs", NULL, &runs));
    TRY(runs ? NULL : share_all(to)); /* first, since a failure then leaves nothing to undo */
    return store_located(to, copy_tables(from->database, to->database, &tidings->rows));
}
