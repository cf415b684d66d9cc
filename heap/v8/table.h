/* A snapshot's `nodes` or `edges`: one flat array of whole numbers that stands for rows of equal width.
 * A first pass counts and cuts it into pieces, so that sizes come from the data and the pieces parse on all cores. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct {
    uint64_t offset, first_row;
} TablePiece;

typedef struct {
    const char *name;
    size_t width;
    uint64_t rows;
    VECTOR(TablePiece) pieces; /* the last one only marks the end */
} Table;

/* Runs on several threads. Returns what is wrong with the rows, or NULL. */
typedef const char *TableReader(void *context, uint64_t first_row, const uint64_t *values, size_t rows);

/* Leaves the cursor after the array. */
Error *table_measure(Cursor *cursor, Table *table);
Error *table_read(const Table *table, const Cursor *file, TableReader *reader, void *context);
