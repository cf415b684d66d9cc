#include "heap/v8/table.h"

#include "base/parallel.h"
#include "heap/v8/numbers.h"
#include "heap/v8/tokens.h"

#include <inttypes.h>

enum { PIECE_BYTES = 128 << 10 };

typedef struct {
    const Table *table;
    const Cursor *file;
    TableReader *reader;
    void *context;
    size_t workers;
    Error *errors[PARALLEL_MOST_WORKERS];
} Job;

static size_t count_commas(const uint8_t *bytes, size_t length) {
    enum { RUN = 224 }; /* a byte-wide counter lets the compiler vectorise */
    size_t count = 0, at = 0;
    for (; at + RUN <= length; at += RUN) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < RUN; i++)
            in_run = (uint8_t)(in_run + (bytes[at + i] == ','));
        count += in_run;
    }
    for (; at < length; at++)
        count += bytes[at] == ',';
    return count;
}

static Error *end_table(Cursor *cursor, Table *table, const uint8_t *bracket) {
    uint64_t numbers = count_commas(cursor->at, (size_t)(bracket - cursor->at)) + 1;
    cursor->at = bracket + 1;
    if (numbers % table->width)
        return error_new(ERROR_INPUT, "\"%s\" ends at byte %" PRIu64 " in the middle of a row", table->name,
                         cursor_offset(cursor));
    table->rows += numbers / table->width;
    vector_push(&table->pieces, (TablePiece){cursor_offset(cursor) - 1, table->rows});
    return NULL;
}

Error *table_measure(Cursor *cursor, Table *table) {
    TRY(token_expect(cursor, '['));
    if (token_take(cursor, ']'))
        return NULL;
    for (;;) {
        vector_push(&table->pieces, (TablePiece){cursor_offset(cursor), table->rows});
        bool more_follows = cursor_fill(cursor, PIECE_BYTES);
        size_t length = MIN((size_t)(cursor->end - cursor->at), PIECE_BYTES);
        const uint8_t *bracket = memchr(cursor->at, ']', length);
        if (bracket)
            return end_table(cursor, table, bracket);
        size_t commas = count_commas(cursor->at, length);
        if (!more_follows || !table->width || commas < table->width) {
            cursor->overrun = !more_follows;
            return token_unexpected(cursor, "numbers");
        }
        const uint8_t *cut = cursor->at + length;
        for (size_t spare = 0; spare <= commas % table->width; spare++)
            cut = memrchr(cursor->at, ',', (size_t)(cut - cursor->at));
        table->rows += commas / table->width;
        cursor->at = cut + 1;
    }
}

static Error *read_piece(const Job *job, const TablePiece *piece, Cursor *cursor, uint64_t *values) {
    size_t length = piece[1].offset - piece->offset, rows = piece[1].first_row - piece->first_row, count = 0;
    cursor_seek(cursor, piece->offset);
    const uint8_t *bytes = cursor_take(cursor, length);
    if (!bytes)
        return token_unexpected(cursor, "numbers");
    size_t good = numbers_parse(bytes, length, values, &count);
    if (good < length)
        return error_new(ERROR_INPUT, "expected a whole number in \"%s\" at byte %" PRIu64, job->table->name,
                         piece->offset + good);
    const char *problem = count == rows * job->table->width ? job->reader(job->context, piece->first_row, values, rows)
                                                            : "a number or a comma is missing";
    if (problem)
        return error_new(ERROR_INPUT, "%s in \"%s\", between byte %" PRIu64 " and %" PRIu64, problem, job->table->name,
                         piece->offset, piece[1].offset);
    return NULL;
}

static void read_share(void *context, size_t worker) {
    Job *job = context;
    size_t pieces = job->table->pieces.count - 1;
    AUTO_FREE uint64_t *values = memory_zeroed(PIECE_BYTES / 2 + NUMBERS_SPARE, sizeof *values);
    CLEANUP(cursor_close) Cursor cursor;
    cursor_open(&cursor, job->file->fd, job->file->file_size, PIECE_BYTES);
    for (size_t i = pieces * worker / job->workers; i < pieces * (worker + 1) / job->workers && !job->errors[worker];
         i++)
        job->errors[worker] = read_piece(job, &job->table->pieces.items[i], &cursor, values);
}

Error *table_read(const Table *table, const Cursor *file, TableReader *reader, void *context) {
    if (!table->rows)
        return NULL;
    Job job = {table, file, reader, context, parallel_workers(), {NULL}};
    parallel_for(job.workers, read_share, &job);
    Error *first = NULL;
    for (size_t i = 0; i < job.workers; i++) {
        if (first)
            error_free(job.errors[i]);
        else
            first = job.errors[i];
    }
    return first;
}
