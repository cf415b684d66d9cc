#include "heap/v8/table.h"

#include "base/parallel.h"
#include "heap/v8/tokens.h"

#include <inttypes.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    PIECE_BYTES = 128 << 10,
    BLOCK = 64,
    MOST_DIGITS = 20
};

typedef struct {
    const Table *table;
    const Cursor *file;
    TableReader *reader;
    void *context;
    size_t workers;
    Error *errors[PARALLEL_MOST_WORKERS];
} Job;

/* One bit for each byte of a block. */
typedef struct {
    uint64_t digits, separators;
} Classes;

static size_t count_commas(const uint8_t *bytes, size_t length) {
    enum {
        RUN = 224
    }; /* a byte-wide counter lets the compiler vectorise */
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

static inline Classes classify(const uint8_t *block) {
    Classes classes = {0};
#ifdef __SSE2__
    for (int part = 0; part < BLOCK; part += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + part));
        __m128i value = _mm_sub_epi8(bytes, _mm_set1_epi8('0'));
        __m128i digits = _mm_cmpeq_epi8(_mm_min_epu8(value, _mm_set1_epi8(9)), value);
        __m128i spaces = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(' ')), bytes);
        __m128i separators = _mm_or_si128(spaces, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(',')));
        classes.digits |= (uint64_t)_mm_movemask_epi8(digits) << part;
        classes.separators |= (uint64_t)_mm_movemask_epi8(separators) << part;
    }
#else
    for (int i = 0; i < BLOCK; i++) {
        classes.digits |= (uint64_t)(block[i] >= '0' && block[i] <= '9') << i;
        classes.separators |= (uint64_t)(block[i] <= ' ' || block[i] == ',') << i;
    }
#endif
    return classes;
}

/* Converts up to eight digits at once. Of the bytes that can follow, only digits have 011 in bits 6 to 4. */
static inline uint64_t parse_number(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = le64toh(word);
    uint64_t ends = (~word | ~word >> 1 | word >> 2) & 0x1010101010101010ULL;
    int length = ends ? __builtin_ctzll(ends) / 8 : 8;
    word = (word & 0x0F0F0F0F0F0F0F0FULL) << (64 - 8 * length);
    word = (word * 2561 >> 8 & 0x00FF00FF00FF00FFULL) * 6553601 >> 16 & 0x0000FFFF0000FFFFULL;
    word = word * 42949672960001ULL >> 32;
    for (; !ends && length < MOST_DIGITS && (uint8_t)(at[length] - '0') <= 9; length++)
        word = word * 10 + (uint64_t)(at[length] - '0');
    return word;
}

/* Returns how many bytes were good: `length` unless something other than a number is met. */
static size_t parse_numbers(const uint8_t *bytes, size_t length, uint64_t *values, size_t *count) {
    uint64_t *next = values, in_number = 0;
    for (size_t at = 0; at < length; at += BLOCK) {
        Classes classes = classify(bytes + at);
        uint64_t inside = length - at < BLOCK ? ((uint64_t)1 << (length - at)) - 1 : UINT64_MAX;
        uint64_t foreign = inside & ~(classes.digits | classes.separators);
        if (foreign)
            return at + (size_t)__builtin_ctzll(foreign);
        for (uint64_t starts = classes.digits & ~(classes.digits << 1 | in_number) & inside; starts;
             starts &= starts - 1)
            *next++ = parse_number(bytes + at + __builtin_ctzll(starts));
        in_number = classes.digits >> 63;
    }
    *count = (size_t)(next - values);
    return length;
}

static Error *read_piece(const Job *job, const TablePiece *piece, Cursor *cursor, uint64_t *values) {
    size_t length = piece[1].offset - piece->offset, rows = piece[1].first_row - piece->first_row, count = 0;
    cursor_seek(cursor, piece->offset);
    const uint8_t *bytes = cursor_take(cursor, length);
    if (!bytes)
        return token_unexpected(cursor, "numbers");
    size_t good = parse_numbers(bytes, length, values, &count);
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
    AUTO_FREE uint64_t *values = memory_zeroed(PIECE_BYTES / 2 + 1, sizeof *values);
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
