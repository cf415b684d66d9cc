/* Makes one of SQLite's allocations or writes fail, through its own hooks. */
#pragma once

#include "testing.h"

#include <sqlite3.h>

typedef enum { FAULT_ALLOCATION, FAULT_WRITE } FaultKind;

typedef struct {
    FaultKind kind;
    bool persists; /* all later ones fail too, as on a full disk */
    long at;       /* counts from 1; 0 for none */
    long seen;
} Fault;

static Fault fault;
static sqlite3_mem_methods real_memory;
static sqlite3_vfs *real_files;

typedef struct {
    sqlite3_io_methods failing; /* first, since files point at it */
    const sqlite3_io_methods *real;
} Methods;

static inline bool strikes(FaultKind kind) {
    return fault.at && kind == fault.kind && (++fault.seen == fault.at || (fault.persists && fault.seen > fault.at));
}

static inline void *failing_malloc(int size) {
    return strikes(FAULT_ALLOCATION) ? NULL : real_memory.xMalloc(size);
}

static inline void *failing_realloc(void *block, int size) {
    return strikes(FAULT_ALLOCATION) ? NULL : real_memory.xRealloc(block, size);
}

/* Half of it arrives. */
static inline int failing_write(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    bool fails = strikes(FAULT_WRITE);
    int code = ((const Methods *)file->pMethods)->real->xWrite(file, bytes, fails ? length / 2 : length, offset);
    return fails ? SQLITE_FULL : code;
}

static inline int failing_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return strikes(FAULT_WRITE) ? SQLITE_IOERR_TRUNCATE
                                : ((const Methods *)file->pMethods)->real->xTruncate(file, size);
}

/* Nothing here loses power, so waiting for the disk would only cost time. */
static inline int failing_sync(sqlite3_file *file, int flags) {
    (void)file, (void)flags;
    return strikes(FAULT_WRITE) ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static inline int open_failing(sqlite3_vfs *files, const char *name, sqlite3_file *file, int flags, int *granted) {
    static Methods kinds[2]; /* databases have locks, and their logs have none */
    (void)files;
    int code = real_files->xOpen(real_files, name, file, flags, granted);
    if (code != SQLITE_OK)
        return code;
    Methods *methods = &kinds[(flags & SQLITE_OPEN_MAIN_DB) != 0];
    *methods = (Methods){*file->pMethods, file->pMethods};
    methods->failing.xWrite = failing_write;
    methods->failing.xTruncate = failing_truncate;
    methods->failing.xSync = failing_sync;
    file->pMethods = &methods->failing;
    return code;
}

/* Before SQLite's first use. */
static inline void faults_install(void) {
    static sqlite3_vfs files;
    if (real_files)
        return;
    assert_int_equal(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory), SQLITE_OK);
    sqlite3_mem_methods memory = real_memory;
    memory.xMalloc = failing_malloc;
    memory.xRealloc = failing_realloc;
    assert_int_equal(sqlite3_config(SQLITE_CONFIG_MALLOC, &memory), SQLITE_OK);
    real_files = sqlite3_vfs_find(NULL);
    files = *real_files;
    files.zName = "failing";
    files.xOpen = open_failing;
    assert_int_equal(sqlite3_vfs_register(&files, true), SQLITE_OK);
}
