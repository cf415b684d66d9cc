/* SQLite, with values always bound and never spliced into SQL. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    enum { BIND_END, BIND_INTEGER, BIND_REAL, BIND_TEXT } kind;
    int64_t integer;
    double real;
    const char *text; /* NULL binds NULL */
} Bind;

#define INTEGER(value) ((Bind){BIND_INTEGER, .integer = (int64_t)(value)})
#define REAL(value) ((Bind){BIND_REAL, .real = (value)})
#define TEXT(value) ((Bind){BIND_TEXT, .text = (value)})
#define BINDS(...) ((const Bind[]){__VA_ARGS__, {BIND_END, .text = NULL}})

typedef Error *RowReader(sqlite3_stmt *row, void *context);
typedef Error *Transaction(sqlite3 *database, const void *context);

/* Write-ahead logged; waits for other writers. Close it either way. */
Error *database_open(const char *path, sqlite3 **out);
/* One statement. `binds` and `reader` may be NULL. */
Error *database_query(sqlite3 *database, const char *sql, const Bind *binds, RowReader *reader, void *context);
/* Leaves `out` as it is when there is no row. */
Error *database_integer(sqlite3 *database, const char *sql, const Bind *binds, int64_t *out);
Error *database_script(sqlite3 *database, const char *sql);
/* All or nothing. */
Error *database_transact(sqlite3 *database, Transaction *work, const void *context);
/* Applies the scripts that the database has not seen, and refuses one from a newer release. */
Error *database_migrate(sqlite3 *database, const char *const *scripts, size_t count);
/* A copy; NULL for NULL. */
char *row_text(sqlite3_stmt *row, int column);
