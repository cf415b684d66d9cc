/* SQLite, with values always bound and never spliced into SQL. */
#pragma once

#include "base/json.h"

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

typedef struct Database Database;
typedef struct Row Row;
typedef Error *RowReader(const Row *row, void *context);
typedef Error *Transaction(Database *database, const void *context);

/* Write-ahead logged; waits for other writers. Close it either way. */
Error *database_open(const char *path, Database **out);
void database_close(Database *database);
/* One statement. `binds` and `reader` may be NULL. */
Error *database_query(Database *database, const char *sql, const Bind *binds, RowReader *reader, void *context);
/* Leaves `out` as it is when there is no row. */
Error *database_integer(Database *database, const char *sql, const Bind *binds, int64_t *out);
Error *database_script(Database *database, const char *sql);
/* All or nothing. */
Error *database_transact(Database *database, Transaction *work, const void *context);
/* Applies the scripts that the database has not seen, and refuses one from a newer release. */
Error *database_migrate(Database *database, const char *const *scripts, size_t count);

/* Valid until the reader returns; NULL for NULL. */
const char *row_view(const Row *row, int column);
/* A copy; NULL for NULL. */
char *row_text(const Row *row, int column);
int64_t row_integer(const Row *row, int column);
double row_real(const Row *row, int column);
Error *row_json(const Row *row, int column, json_t **out);
