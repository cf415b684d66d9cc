#include "store/store.h"

#include "base/files.h"
#include "store/database.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

extern const char EMBEDDED_001_RUNS_SQL[], EMBEDDED_002_PAGES_AND_PROCESSES_SQL[];
static const char *const MIGRATIONS[] = {EMBEDDED_001_RUNS_SQL, EMBEDDED_002_PAGES_AND_PROCESSES_SQL};

struct Store {
    char *home, *path;
    sqlite3 *database;
};

static Error *located(const Store *store, Error *error) {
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
    error = located(store, error ? error : database_migrate(store->database, MIGRATIONS, COUNT_OF(MIGRATIONS)));
    if (error)
        store_close(&store);
    *out = store;
    return error;
}

void store_close(Store **store) {
    if (!*store)
        return;
    sqlite3_close((*store)->database);
    free((*store)->home);
    free((*store)->path);
    free(*store);
    *store = NULL;
}

char *store_run_file(const Store *store, int64_t run_id, const char *name) {
    return string_format("%s/runs/%" PRId64 "%s%s", store->home, run_id, *name ? "/" : "", name);
}

Error *store_begin_run(Store *store, int64_t *run_id) {
    char now[32];
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    TRY(located(store, database_integer(store->database, "INSERT INTO runs (started_at) VALUES (?) RETURNING id",
                                        BINDS(TEXT(now)), run_id)));
    AUTO_FREE char *folder = store_run_file(store, *run_id, "");
    return folder_make(folder);
}

Error *store_finish_run(Store *store, int64_t run_id) {
    return located(store, database_query(store->database, "UPDATE runs SET finished = 1 WHERE id = ?",
                                         BINDS(INTEGER(run_id)), NULL, NULL));
}

/* Takes the value. */
static char *serialise(json_t *value) {
    char *text = json_spell(value);
    json_decref(value);
    return text;
}

static Error *add_samples(sqlite3 *database, int64_t scan_id, const Scan *scan) {
    vector_each (sample, &scan->samples)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            if (!isnan(sample->values[metric]))
                TRY(database_query(database,
                                   "INSERT INTO samples (scan_id, position, metric, value, seconds, iteration, "
                                   "collected, page, process) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                   BINDS(INTEGER(scan_id), INTEGER(sample - scan->samples.items),
                                         TEXT(METRIC_NAMES[metric]), REAL(sample->values[metric]),
                                         REAL(sample->seconds), INTEGER(sample->iteration), INTEGER(sample->collected),
                                         TEXT(sample->page), TEXT(sample->process)),
                                   NULL, NULL));
    return NULL;
}

/* Files are stored relative to the home, which can then be moved. */
static const char *inside_home(const Store *store, const char *file) {
    size_t length = strlen(store->home);
    return file && string_starts(file, store->home) && file[length] == '/' ? file + length + 1 : file;
}

static Error *add_dump(const Store *store, int64_t scan_id, const Dump *dump) {
    AUTO_FREE char *summary = serialise(summary_to_json(&dump->summary));
    return database_query(store->database,
                          "INSERT INTO dumps (scan_id, cause, detail, file, iteration, seconds, summary, process) "
                          "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                          BINDS(INTEGER(scan_id), TEXT(dump->cause), TEXT(dump->detail),
                                TEXT(inside_home(store, dump->file)), INTEGER(dump->iteration), REAL(dump->seconds),
                                TEXT(summary), TEXT(dump->process)),
                          NULL, NULL);
}

static Error *add_finding(sqlite3 *database, int64_t scan_id, const Finding *finding) {
    AUTO_FREE char *document = serialise(finding_to_json(finding));
    return database_query(database,
                          "INSERT INTO findings (scan_id, fingerprint, fingerprint_version, rule, severity, ignored, "
                          "document) VALUES (?, ?, ?, ?, ?, ?, ?)",
                          BINDS(INTEGER(scan_id), TEXT(finding->fingerprint), INTEGER(FINGERPRINT_VERSION),
                                TEXT(finding->rule), TEXT(SEVERITY_NAMES[finding->severity]),
                                INTEGER(finding->ignored != NULL), TEXT(document)),
                          NULL, NULL);
}

typedef struct {
    const Store *store;
    int64_t run_id;
    const Scan *scan;
} Addition;

static Error *add_scan(sqlite3 *database, const void *context) {
    const Addition *addition = context;
    const Scan *scan = addition->scan;
    AUTO_FREE char *details = serialise(
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "work", json_texts(&scan->work), "hierarchy",
                  json_text(scan->hierarchy), "screenshot", json_text(inside_home(addition->store, scan->screenshot)),
                  "rerun", json_text(scan->rerun), "output", json_text(scan->output), "unmeasured",
                  json_texts(&scan->unmeasured), "warnings", json_texts(&scan->warnings)));
    int64_t scan_id = 0;
    TRY(database_integer(
        database,
        "INSERT INTO scans (run_id, name, scenario_file, target_kind, verdict, reason, iterations, "
        "seconds, details, device, device_model) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        BINDS(INTEGER(addition->run_id), TEXT(scan->name), TEXT(scan->scenario_file), TEXT(scan->target_kind),
              TEXT(VERDICT_NAMES[scan->verdict]), TEXT(scan->reason), INTEGER(scan->iterations), REAL(scan->seconds),
              TEXT(details), TEXT(scan->device), TEXT(scan->device_model)),
        &scan_id));
    TRY(add_samples(database, scan_id, scan));
    vector_each (dump, &scan->dumps)
        TRY(add_dump(addition->store, scan_id, dump));
    vector_each (finding, &scan->findings)
        TRY(add_finding(database, scan_id, finding));
    return NULL;
}

Error *store_add_scan(Store *store, int64_t run_id, const Scan *scan) {
    return located(store, database_transact(store->database, add_scan, &(Addition){store, run_id, scan}));
}

typedef struct {
    const Store *store;
    Run *run;
    Scan *scan;
    int64_t sample_position;
} Loading;

static Error *row_json(sqlite3_stmt *row, int column, json_t **out) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return error_prefix(json_parse(text, (size_t)sqlite3_column_bytes(row, column), out), "the column %s",
                        sqlite3_column_name(row, column));
}

static Error *load_sample(sqlite3_stmt *row, void *context) {
    Loading *loading = context;
    if (!loading->scan->samples.count || loading->sample_position != sqlite3_column_int64(row, 0))
        vector_push(&loading->scan->samples, sample_empty());
    loading->sample_position = sqlite3_column_int64(row, 0);
    Sample *sample = vector_last(&loading->scan->samples);
    Metric metric = metric_named((const char *)sqlite3_column_text(row, 1));
    if (metric < METRIC_COUNT)
        sample->values[metric] = sqlite3_column_double(row, 2);
    sample->seconds = sqlite3_column_double(row, 3);
    sample->iteration = sqlite3_column_int64(row, 4);
    sample->collected = sqlite3_column_int(row, 5);
    sample->page = strings_add_once(&loading->scan->labels, (const char *)sqlite3_column_text(row, 6));
    sample->process = strings_add_once(&loading->scan->labels, (const char *)sqlite3_column_text(row, 7));
    return NULL;
}

static Error *load_dump(sqlite3_stmt *row, void *context) {
    const Loading *loading = context;
    AUTO_JSON json_t *summary = NULL;
    TRY(row_json(row, 5, &summary));
    char *file = path_join(loading->store->home, (const char *)sqlite3_column_text(row, 2));
    vector_push(&loading->scan->dumps,
                (Dump){row_text(row, 0), row_text(row, 1), file, row_text(row, 6), sqlite3_column_int64(row, 3),
                       sqlite3_column_double(row, 4), summary_from_json(summary)});
    return NULL;
}

static Error *load_finding(sqlite3_stmt *row, void *context) {
    const Loading *loading = context;
    AUTO_JSON json_t *document = NULL;
    TRY(row_json(row, 0, &document));
    vector_push(&loading->scan->findings, finding_from_json(document));
    return NULL;
}

static Error *load_scan(sqlite3_stmt *row, void *context) {
    Loading *loading = context;
    AUTO_JSON json_t *details = NULL;
    TRY(row_json(row, 8, &details));
    Scan scan = {
        .name = row_text(row, 1),
        .scenario_file = row_text(row, 2),
        .target_kind = row_text(row, 3),
        .verdict = verdict_named((const char *)sqlite3_column_text(row, 4)),
        .reason = row_text(row, 5),
        .iterations = sqlite3_column_int64(row, 6),
        .seconds = sqlite3_column_double(row, 7),
        .rerun = json_require_text(details, "rerun"),
        .output = json_copy_text(details, "output"),
        .hierarchy = json_copy_text(details, "hierarchy"),
        .device = row_text(row, 9),
        .device_model = row_text(row, 10),
    };
    if (json_get_text(details, "screenshot"))
        scan.screenshot = path_join(loading->store->home, json_get_text(details, "screenshot"));
    json_copy_texts(details, "work", &scan.work);
    json_copy_texts(details, "unmeasured", &scan.unmeasured);
    json_copy_texts(details, "warnings", &scan.warnings);
    vector_push(&loading->run->scans, scan);
    loading->scan = vector_last(&loading->run->scans);

    sqlite3 *database = loading->store->database;
    const Bind *scan_id = BINDS(INTEGER(sqlite3_column_int64(row, 0)));
    TRY(database_query(database,
                       "SELECT position, metric, value, seconds, iteration, collected, page, process FROM samples "
                       "WHERE scan_id = ? ORDER BY position",
                       scan_id, load_sample, loading));
    TRY(database_query(database,
                       "SELECT cause, detail, file, iteration, seconds, summary, process FROM dumps "
                       "WHERE scan_id = ? ORDER BY id",
                       scan_id, load_dump, loading));
    return database_query(database, "SELECT document FROM findings WHERE scan_id = ? ORDER BY id", scan_id,
                          load_finding, loading);
}

static Error *load_run(sqlite3_stmt *row, void *context) {
    Loading *loading = context;
    Run *run = loading->run;
    run->id = sqlite3_column_int64(row, 0);
    run->started_at = row_text(row, 1);
    run->finished = sqlite3_column_int(row, 2);
    run->report = store_run_file(loading->store, run->id, "report.html");
    return database_query(loading->store->database,
                          "SELECT id, name, scenario_file, target_kind, verdict, reason, iterations, seconds, details, "
                          "device, device_model FROM scans WHERE run_id = ? ORDER BY id",
                          BINDS(INTEGER(run->id)), load_scan, loading);
}

Error *store_load_run(Store *store, int64_t run_id, Run *run) {
    *run = (Run){0};
    TRY(located(store, database_query(
                           store->database,
                           "SELECT id, started_at, finished FROM runs WHERE id = ?1 OR ?1 = 0 ORDER BY id DESC LIMIT 1",
                           BINDS(INTEGER(run_id)), load_run, &(Loading){.store = store, .run = run})));
    if (run->id)
        return NULL;
    return located(store, run_id ? error_new(ERROR_INPUT, "there is no run %" PRId64, run_id)
                                 : error_new(ERROR_INPUT, "there are no runs yet"));
}
