/* From any released schema to this one. */
#include "store/connection.h"

extern const char EMBEDDED_006_LAB_SQL[], EMBEDDED_007_IDENTITY_SQL[];

static const Migration MIGRATIONS[] = {
    {6, EMBEDDED_006_LAB_SQL},
    {7, EMBEDDED_007_IDENTITY_SQL},
};

Error *store_migrate(Database *database) {
    return database_migrate(database, MIGRATIONS, COUNT_OF(MIGRATIONS));
}
