/* The inside of a store, for the files of this folder. */
#pragma once

#include "store/database.h"
#include "store/store.h"

struct Store {
    char *home, *path;
    Database *database;
};

/* Puts the database's name in front. NULL passes through. */
Error *store_located(const Store *store, Error *error);
