#include "store/tokens.h"

#include "base/crypto.h"
#include "store/connection.h"

const char *const SCOPE_NAMES[] = {"read", "report", "admin", NULL};

Error *tokens_create(Store *store, const char *name, const char *scope, char **token) {
    int64_t is_new = 0;
    TRY(crypto_token(token));
    AUTO_FREE char *hash = crypto_hash_text(*token);
    TRY(store_integer(store,
                      "INSERT INTO tokens (name, scope, hash, created_at) VALUES (?, ?, ?, lab_now()) ON CONFLICT "
                      "(name) DO NOTHING RETURNING 1",
                      BINDS(TEXT(name), TEXT(scope), TEXT(hash)), &is_new));
    return is_new ? NULL : error_new(ERROR_INPUT, "there is a token named \"%s\" already", name);
}

Error *tokens_revoke(Store *store, const char *name) {
    int64_t existed = 0;
    TRY(store_integer(store, "DELETE FROM tokens WHERE name = ? RETURNING 1", BINDS(TEXT(name)), &existed));
    return existed ? NULL : error_new(ERROR_INPUT, "there is no token named \"%s\"", name);
}

Error *tokens_list(Store *store, json_t **rows) {
    return store_rows(store, "SELECT name, scope, created_at FROM tokens ORDER BY name", NULL, rows);
}

Error *tokens_find(Store *store, const char *hash, json_t **row) {
    return store_row(store, "SELECT name, scope, created_at FROM tokens WHERE hash = ?", BINDS(TEXT(hash)), row);
}

Error *sessions_open(Store *store, const char *token_hash, double seconds, char **cookie) {
    TRY(crypto_token(cookie));
    AUTO_FREE char *hash = crypto_hash_text(*cookie);
    TRY(store_do(store, "DELETE FROM sessions WHERE expires_at < lab_now()", NULL));
    return store_do(store, "INSERT INTO sessions (hash, token_hash, expires_at) VALUES (?, ?, lab_now() + ?)",
                    BINDS(TEXT(hash), TEXT(token_hash), REAL(seconds)));
}

Error *sessions_find(Store *store, const char *hash, char **token_hash) {
    AUTO_JSON json_t *row = NULL;
    TRY(store_row(store, "SELECT token_hash FROM sessions WHERE hash = ? AND expires_at > lab_now()", BINDS(TEXT(hash)),
                  &row));
    *token_hash = json_copy_text(row, "token_hash");
    return NULL;
}

Error *sessions_close(Store *store, const char *hash) {
    return store_do(store, "DELETE FROM sessions WHERE hash = ?", BINDS(TEXT(hash)));
}
