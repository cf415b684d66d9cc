#include "base/files.h"
#include "store/connection.h"
#include "store/field.h"
#include "store/storage.h"
#include "store/upkeep.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

/* A scan by hand that was killed leaves no sign of it. None runs this long. */
enum { ABANDONED_SECONDS = 7 * 86400, LOG_SECONDS = 7 * 86400 };

/* What a killed scan left is in no table. */
static Error *sweep_unfinished(Store *store, Tidings *tidings) {
    AUTO_JSON json_t *runs = NULL;
    TRY(store_rows(store,
                   "SELECT id FROM runs WHERE finished = 0 AND NOT EXISTS (SELECT 1 FROM scans WHERE run_id = runs.id) "
                   "AND (started_at < ? OR "
                   "EXISTS (SELECT 1 FROM attempts WHERE job_id = runs.job_id AND attempt = runs.attempt AND ended_at "
                   "IS NOT NULL))",
                   BINDS(TEXT(units_moment((double)time(NULL) - ABANDONED_SECONDS).text)), &runs));
    json_each (run, runs) {
        AUTO_FREE char *folder = store_run_file(store, json_get_integer(run, "id"), "");
        tidings->files += folder_exists(folder);
        folder_remove(folder);
    }
    return NULL;
}

static void sweep_logs(const Store *store) {
    AUTO_FREE char *folder = path_join(store->home, "jobs");
    AUTO_STRINGS Strings names = {0};
    error_free(folder_list(folder, &names));
    vector_each (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        if (file_age(path) > LOG_SECONDS)
            unlink(path);
    }
}

/* The copies of release artifacts. Their hashes stay in the plans' results. */
static Error *sweep_packages(Store *store, const Retention *retention) {
    AUTO_FREE char *packages = path_join(store->home, "packages");
    AUTO_STRINGS Strings hashes = {0};
    int64_t active = 0;
    TRY(store_integer(store, "SELECT count(*) FROM jobs WHERE kind = 'plan' AND state IN ('queued', 'running')", NULL,
                      &active));
    error_free(active ? NULL : folder_list(packages, &hashes));
    vector_each (hash, &hashes) {
        AUTO_FREE char *folder = path_join(packages, *hash);
        AUTO_STRINGS Strings names = {0};
        if (file_age(folder) <= retention->seconds)
            continue;
        error_free(store_has_storage(store) ? folder_list(folder, &names) : NULL);
        vector_each (name, &names) {
            AUTO_FREE char *shared = string_format("packages/%s/%s", *hash, *name);
            TRY(storage_delete(store->place.storage, shared));
        }
        folder_remove(folder);
    }
    return NULL;
}

static int oldest_first(const void *a, const void *b) {
    double one = file_age(*(char *const *)a), other = file_age(*(char *const *)b);
    return COMPARE(other, one);
}

/* What came from the field is kept for a week, in a quarter of the room for dumps. */
static void sweep_field(const Store *store, const Retention *retention, Tidings *tidings) {
    AUTO_FREE char *folder = path_join(store->home, FIELD_FOLDER);
    AUTO_STRINGS Strings paths = {0};
    double bytes = 0;
    error_free(folder_list(folder, &paths));
    vector_each (path, &paths) {
        string_replace(path, path_join(folder, *path));
        bytes += file_size(*path);
    }
    vector_sort(&paths, oldest_first);
    vector_each (path, &paths) {
        double size = file_size(*path), age = file_age(*path);
        bool is_due = string_ends(*path, ".part")
                          ? age > DAY_SECONDS
                          : age > fmin(retention->seconds, FIELD_OLDEST_DAYS * DAY_SECONDS) ||
                                bytes > retention->bytes / 4 || folder_free_bytes(folder) < retention->reserve;
        if (!is_due || unlink(*path) != 0)
            continue;
        bytes -= size;
        tidings->files++;
        tidings->bytes += size;
    }
}

/* Without shared storage, each host looks after the dumps that it has. */
static double size_of(const Store *store, const json_t *dump) {
    AUTO_FREE char *path = path_join(store->home, json_view_text(dump, "file"));
    return file_exists(path)          ? file_size(path)
           : store_has_storage(store) ? (double)json_get_integer(dump, "bytes")
                                      : -1;
}

static Error *delete_dump(Store *store, const json_t *dump) {
    const char *name = json_view_text(dump, "file");
    AUTO_FREE char *path = path_join(store->home, name);
    if (*name == '/' || strstr(name, ".."))
        return NULL;
    TRY(store_has_storage(store) ? storage_delete(store->place.storage, name) : NULL);
    unlink(path);
    return store_do(store, "UPDATE dumps SET is_pruned = 1 WHERE id = ?", BINDS(INTEGER(json_get_integer(dump, "id"))));
}

Error *store_prune(Store *store, const Retention *retention, Tidings *tidings) {
    AUTO_JSON json_t *dumps = NULL;
    Spelling oldest = units_moment((double)time(NULL) - retention->seconds);
    TRY(sweep_unfinished(store, tidings));
    sweep_logs(store);
    TRY(sweep_packages(store, retention));
    sweep_field(store, retention, tidings);
    TRY(field_forget(store));
    TRY(store_rows(store,
                   "SELECT dumps.id, file, bytes, started_at, CASE WHEN runs.id IN (SELECT first_run FROM issues WHERE "
                   "state <> 'fixed' UNION "
                   "SELECT last_run FROM issues WHERE state <> 'fixed') THEN 1 ELSE 0 END AS is_evidence "
                   "FROM dumps JOIN scans ON scans.id = scan_id JOIN runs ON runs.id = run_id WHERE is_pruned = 0 "
                   "ORDER BY dumps.id",
                   NULL, &dumps));
    json_each (dump, dumps)
        tidings->kept_bytes += fmax(0, size_of(store, dump));
    json_each (dump, dumps) {
        AUTO_FREE char *path = path_join(store->home, json_view_text(dump, "file"));
        double size = size_of(store, dump);
        bool is_due = strcmp(json_view_text(dump, "started_at"), oldest.text) < 0 ||
                      tidings->kept_bytes > retention->bytes ||
                      (file_exists(path) && folder_free_bytes(store->home) < retention->reserve);
        if (size < 0 || !is_due || json_get_integer(dump, "is_evidence"))
            continue;
        TRY(delete_dump(store, dump));
        tidings->files++;
        tidings->bytes += size;
        tidings->kept_bytes -= size;
    }
    return NULL;
}
