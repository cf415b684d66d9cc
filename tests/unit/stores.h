/* An empty store: on the PostgreSQL of $LEAKLAB_TEST_DATABASE, else on SQLite. */
#pragma once

#include "testing.h"

#include "base/files.h"
#include "store/connection.h"
#include "store/jobs.h"

typedef struct {
    char *home;
    Store *store;
} TestStore;

static inline Database *test_database_open(void) {
    const char *url = getenv("LEAKLAB_TEST_DATABASE");
    Database *database = NULL;
    assert_ok(database_open(url ? url : ":memory:", 60, &database));
    assert_ok(url ? database_script(database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public") : NULL);
    return database;
}

static inline TestStore test_store_open(void) {
    TestStore opened = {0};
    database_close(test_database_open());
    assert_ok(folder_scratch(&opened.home));
    assert_ok(store_open(&(StorePlace){opened.home, getenv("LEAKLAB_TEST_DATABASE")}, true, &opened.store));
    return opened;
}

static inline void test_store_close(TestStore *opened) {
    store_close(&opened->store);
    folder_remove(opened->home);
    free(opened->home);
}

static inline int64_t scalar(Store *store, const char *sql) {
    int64_t value = -1;
    assert_ok(store_integer(store, sql, NULL, &value));
    return value;
}
