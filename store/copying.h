/* Copying every table from one database to another, of either kind. */
#pragma once

#include "store/database.h"

/* Both have this release's schema, and `to` has no runs and no jobs. All rows or none. */
Error *copy_tables(Database *from, Database *to, int64_t *rows);
