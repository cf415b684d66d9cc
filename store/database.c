#include "store/database.h"

#include "base/text.h"
#include "base/waiting.h"

#include <inttypes.h>
#include <sqlite3.h>

enum { BUSY_MILLISECONDS = 30000, RETRY_MILLISECONDS = 20 };

struct Database {
    sqlite3 *connection;
};

struct Row {
    sqlite3_stmt *statement;
};

static Error *failure(const Database *database) {
    int code = sqlite3_errcode(database->connection);
    bool is_input =
        code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_CANTOPEN || code == SQLITE_READONLY;
    return error_new(is_input ? ERROR_INPUT : ERROR_FAILED, "%s", sqlite3_errmsg(database->connection));
}

Error *database_script(Database *database, const char *sql) {
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK ? NULL : failure(database);
}

Error *database_open(const char *path, Database **out) {
    *out = memory_zeroed(1, sizeof **out);
    if (sqlite3_open(path, &(*out)->connection) != SQLITE_OK)
        return failure(*out);
    sqlite3_busy_timeout((*out)->connection, BUSY_MILLISECONDS);
    /* SQLite does not wait by itself while another process switches a new file to WAL. */
    Deadline deadline = deadline_in(BUSY_MILLISECONDS / 1000.0);
    while (sqlite3_exec((*out)->connection, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) != SQLITE_OK) {
        if (sqlite3_errcode((*out)->connection) != SQLITE_BUSY || deadline_passed(deadline))
            return failure(*out);
        sqlite3_sleep(RETRY_MILLISECONDS);
    }
    return database_script(*out, "PRAGMA foreign_keys = ON");
}

void database_close(Database *database) {
    if (database)
        sqlite3_close(database->connection);
    free(database);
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

Error *database_query(Database *database, const char *sql, const Bind *binds, RowReader *reader, void *context) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL) != SQLITE_OK)
        return failure(database);
    bind_all(statement, binds);
    Error *error = NULL;
    for (int code; !error && (code = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (code != SQLITE_ROW)
            error = failure(database);
        else if (reader)
            error = reader(&(Row){statement}, context);
    }
    sqlite3_finalize(statement);
    return error;
}

static Error *read_integer(const Row *row, void *out) {
    *(int64_t *)out = row_integer(row, 0);
    return NULL;
}

Error *database_integer(Database *database, const char *sql, const Bind *binds, int64_t *out) {
    return database_query(database, sql, binds, read_integer, out);
}

Error *database_transact(Database *database, Transaction *work, const void *context) {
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

static Error *apply_migrations(Database *database, const void *context) {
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

Error *database_migrate(Database *database, const char *const *scripts, size_t count) {
    int64_t version = 0;
    TRY(database_integer(database, "PRAGMA user_version", NULL, &version));
    return version == (int64_t)count
               ? NULL
               : database_transact(database, apply_migrations, &(Migrations){scripts, (int64_t)count});
}

const char *row_view(const Row *row, int column) {
    return (const char *)sqlite3_column_text(row->statement, column);
}

char *row_text(const Row *row, int column) {
    return string_copy(row_view(row, column));
}

int64_t row_integer(const Row *row, int column) {
    return sqlite3_column_int64(row->statement, column);
}

double row_real(const Row *row, int column) {
    return sqlite3_column_double(row->statement, column);
}

Error *row_json(const Row *row, int column, json_t **out) {
    const char *text = row_view(row, column) ? row_view(row, column) : "null";
    return error_prefix(json_parse(text, strlen(text), out), "the column %s",
                        sqlite3_column_name(row->statement, column));
}
