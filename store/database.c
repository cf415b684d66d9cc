#include "store/database.h"

#include "base/text.h"
#include "base/waiting.h"

#include <inttypes.h>

enum { BUSY_MILLISECONDS = 30000, RETRY_MILLISECONDS = 20 };

static Error *failure(sqlite3 *database) {
    int code = sqlite3_errcode(database);
    bool is_input =
        code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_CANTOPEN || code == SQLITE_READONLY;
    return error_new(is_input ? ERROR_INPUT : ERROR_FAILED, "%s", sqlite3_errmsg(database));
}

Error *database_script(sqlite3 *database, const char *sql) {
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK ? NULL : failure(database);
}

Error *database_open(const char *path, sqlite3 **out) {
    if (sqlite3_open(path, out) != SQLITE_OK)
        return failure(*out);
    sqlite3_busy_timeout(*out, BUSY_MILLISECONDS);
    /* SQLite does not wait by itself while another process switches a new file to WAL. */
    Deadline deadline = deadline_in(BUSY_MILLISECONDS / 1000.0);
    while (sqlite3_exec(*out, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) != SQLITE_OK) {
        if (sqlite3_errcode(*out) != SQLITE_BUSY || deadline_passed(deadline))
            return failure(*out);
        sqlite3_sleep(RETRY_MILLISECONDS);
    }
    return database_script(*out, "PRAGMA foreign_keys = ON");
}

static void bind_all(sqlite3_stmt *statement, const Bind *binds) {
    for (int index = 1; binds && binds->kind != BIND_END; index++, binds++) {
        if (binds->kind == BIND_INTEGER)
            sqlite3_bind_int64(statement, index, binds->integer);
        else if (binds->kind == BIND_REAL)
            sqlite3_bind_double(statement, index, binds->real);
        else
            sqlite3_bind_text(statement, index, binds->text, -1, SQLITE_STATIC);
    }
}

Error *database_query(sqlite3 *database, const char *sql, const Bind *binds, RowReader *reader, void *context) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK)
        return failure(database);
    bind_all(statement, binds);
    Error *error = NULL;
    for (int code; !error && (code = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (code != SQLITE_ROW)
            error = failure(database);
        else if (reader)
            error = reader(statement, context);
    }
    sqlite3_finalize(statement);
    return error;
}

static Error *read_integer(sqlite3_stmt *row, void *out) {
    *(int64_t *)out = sqlite3_column_int64(row, 0);
    return NULL;
}

Error *database_integer(sqlite3 *database, const char *sql, const Bind *binds, int64_t *out) {
    return database_query(database, sql, binds, read_integer, out);
}

Error *database_transact(sqlite3 *database, Transaction *work, const void *context) {
    TRY(database_script(database, "BEGIN IMMEDIATE"));
    Error *error = work(database, context);
    if (!error)
        error = database_script(database, "COMMIT");
    if (error)
        error_free(database_script(database, "ROLLBACK"));
    return error;
}

typedef struct {
    const char *const *scripts;
    int64_t count;
} Migrations;

static Error *apply_migrations(sqlite3 *database, const void *context) {
    const Migrations *migrations = context;
    int64_t version = 0;
    TRY(database_integer(database, "PRAGMA user_version", NULL, &version));
    if (version < 0 || version > migrations->count)
        return error_new(ERROR_INPUT,
                         "its schema is version %" PRId64 ", from a newer leaklab; this one knows up to %" PRId64,
                         version, migrations->count);
    for (; version < migrations->count; version++)
        TRY(error_prefix(database_script(database, migrations->scripts[version]), "migration to version %" PRId64,
                         version + 1));
    AUTO_FREE char *stamp = string_format("PRAGMA user_version = %" PRId64, version);
    return database_script(database, stamp);
}

Error *database_migrate(sqlite3 *database, const char *const *scripts, size_t count) {
    int64_t version = 0;
    TRY(database_integer(database, "PRAGMA user_version", NULL, &version));
    return version == (int64_t)count
               ? NULL
               : database_transact(database, apply_migrations, &(Migrations){scripts, (int64_t)count});
}

char *row_text(sqlite3_stmt *row, int column) {
    return string_copy((const char *)sqlite3_column_text(row, column));
}
