/* The API's tokens. Only their hashes are stored. */
#pragma once

#include "store/store.h"

extern const char *const SCOPE_NAMES[];

/* `token` is shown this once. */
Error *tokens_create(Store *store, const char *name, const char *scope, char **token);
Error *tokens_revoke(Store *store, const char *name);
/* "name", "scope" and "created_at". */
Error *tokens_list(Store *store, json_t **rows);
/* The same row for a token's hash; NULL for an unknown one. */
Error *tokens_find(Store *store, const char *hash, json_t **row);

/* A browser's session lasts as long as its token does, and at most `seconds`. Only the hash of `cookie` is stored. */
Error *sessions_open(Store *store, const char *token_hash, double seconds, char **cookie);
/* `token_hash` stays NULL when there is none. */
Error *sessions_find(Store *store, const char *hash, char **token_hash);
Error *sessions_close(Store *store, const char *hash);
