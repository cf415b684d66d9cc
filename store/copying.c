#include "store/copying.h"

#include "store/connection.h"

enum { MOST_VALUES = 900 };

typedef struct {
    Database *from, *to;
    const json_t *tables;
    int64_t rows;
    const char *table;
    Text columns;
    int width;
    VECTOR(Bind) values; /* of rows not yet sent; their texts are in `texts` */
    Strings texts;
} Copier;

static Error *flush(Copier *copier) {
    AUTO_TEXT Text sql = {0};
    if (!copier->values.count)
        return NULL;
    text_addf(&sql, "INSERT INTO %s (%s) VALUES (", copier->table, text_string(&copier->columns));
    for (size_t i = 0; i < copier->values.count; i++)
        text_add(&sql, !i ? "?" : i % (size_t)copier->width ? ",?" : "),(?");
    text_add(&sql, ")");
    vector_push(&copier->values, (Bind){BIND_END});
    Error *error = database_do(copier->to, text_string(&sql), copier->values.items);
    copier->values.count = 0;
    strings_free(&copier->texts);
    return error;
}

static Error *add_row(const Row *row, void *context) {
    Copier *copier = context;
    bool is_first = !copier->columns.length;
    copier->width = row_width(row);
    for (int column = 0; column < copier->width; column++) {
        Bind value = row_value(row, column);
        if (is_first)
            text_addf(&copier->columns, "%s\"%s\"", column ? "," : "", row_name(row, column));
        value.is_null = value.kind == BIND_TEXT && !value.text;
        if (value.text) {
            strings_add(&copier->texts, value.text);
            value.text = *vector_last(&copier->texts);
        }
        vector_push(&copier->values, value);
    }
    copier->rows++;
    return copier->values.count >= MOST_VALUES ? flush(copier) : NULL;
}

static Error *write_tables(Database *to, const void *context) {
    Copier *copier = *(Copier *const *)context;
    int64_t used = 0;
    TRY(database_integer(
        to, "SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM jobs) + (SELECT count(*) FROM issues)", NULL,
        &used));
    if (used)
        return error_new(ERROR_INPUT, "it has runs or jobs already; use an empty home or database");
    json_each (table, copier->tables) {
        copier->table = json_view_text(table, "name");
        AUTO_FREE char *clear = string_format("DELETE FROM %s", copier->table);
        text_cut(&copier->columns, 0);
        TRY(database_do(to, clear, NULL));
        TRY(database_stream(copier->from, copier->table, add_row, copier));
        TRY(flush(copier));
        TRY(database_renumber(to, copier->table));
    }
    return database_do(to, "DELETE FROM workers", NULL); /* so that the jobs they had are queued again */
}

static Error *read_tables(Database *from, const void *context) {
    (void)from;
    return database_transact((*(Copier *const *)context)->to, write_tables, context);
}

/* In the order in which the migrations make them, so that a row comes after those it refers to. */
static Error *list_tables(json_t **tables) {
    Database *blank = NULL;
    Error *error = database_open(":memory:", 1, &blank);
    error = error ? error : store_migrate(blank);
    error = error
                ? error
                : database_rows(
                      blank,
                      "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid",
                      NULL, tables);
    database_close(blank);
    return error;
}

Error *copy_tables(Database *from, Database *to, int64_t *rows) {
    AUTO_JSON json_t *tables = NULL;
    TRY(list_tables(&tables));
    Copier copier = {from, to, tables};
    Error *error = database_snapshot(from, read_tables, &(Copier *){&copier});
    *rows = copier.rows;
    text_free(&copier.columns);
    vector_free(&copier.values);
    strings_free(&copier.texts);
    return error;
}
