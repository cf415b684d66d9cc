#include "store/store.h"

#include "base/files.h"
#include "store/connection.h"

#include <inttypes.h>

extern const char EMBEDDED_001_RUNS_SQL[], EMBEDDED_002_PAGES_AND_PROCESSES_SQL[], EMBEDDED_003_COMMITS_SQL[];
static const char *const MIGRATIONS[] = {EMBEDDED_001_RUNS_SQL, EMBEDDED_002_PAGES_AND_PROCESSES_SQL,
                                         EMBEDDED_003_COMMITS_SQL};

Error *store_located(const Store *store, Error *error) {
    return error_prefix(error, "%s", path_short(store->path));
}

/* Dumps hold user data, and must not be committed by accident. */
static Error *make_home(const char *home) {
    if (folder_exists(home))
        return NULL;
    TRY(folder_make(home));
    AUTO_FREE char *path = path_join(home, ".gitignore");
    return file_replace(path, &(Text){.data = "*\n", .length = 2});
}

Error *store_open(const char *home, bool create, Store **out) {
    AUTO_FREE char *path = path_join(home, "leaklab.db");
    if (!create && !file_exists(path))
        return error_new(ERROR_INPUT, "no runs are stored in %s; name the lab's home with --home", home);
    TRY(make_home(home));
    Store *store = memory_zeroed(1, sizeof *store);
    store->home = path_absolute(home);
    store->path = path_join(store->home, "leaklab.db");
    Error *error = database_open(store->path, &store->database);
    error = store_located(store, error ? error : database_migrate(store->database, MIGRATIONS, COUNT_OF(MIGRATIONS)));
    if (error)
        store_close(&store);
    *out = store;
    return error;
}

void store_close(Store **store) {
    if (!*store)
        return;
    database_close((*store)->database);
    free((*store)->home);
    free((*store)->path);
    free(*store);
    *store = NULL;
}

const char *store_home(const Store *store) {
    return store->home;
}

char *store_run_file(const Store *store, int64_t run_id, const char *name) {
    return string_format("%s/runs/%" PRId64 "%s%s", store->home, run_id, *name ? "/" : "", name);
}
