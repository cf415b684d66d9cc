#include "base/crypto.h"

#include "base/base64.h"
#include "base/files.h"

#include <fcntl.h>
#include <nettle/hmac.h>
#include <nettle/sha2.h>
#include <sys/random.h>
#include <unistd.h>

enum { BLOCK = 64 << 10, TOKEN_BYTES = 24 };

static char *spell(const char *prefix, const uint8_t *bytes, size_t length) {
    Text hex = {0};
    text_add(&hex, prefix);
    for (size_t i = 0; i < length; i++)
        text_addf(&hex, "%02x", bytes[i]);
    return text_take(&hex);
}

static char *finish(struct sha256_ctx *hasher) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hasher, sizeof digest, digest);
    return spell("", digest, sizeof digest);
}

char *crypto_hash_text(const char *text) {
    struct sha256_ctx hasher;
    sha256_init(&hasher);
    sha256_update(&hasher, strlen(text), (const uint8_t *)text);
    return finish(&hasher);
}

Error *crypto_hash_file(const char *path, char **hash) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    struct sha256_ctx hasher;
    uint8_t block[BLOCK];
    ssize_t got = -1;
    sha256_init(&hasher);
    while (file >= 0 && (got = read(file, block, sizeof block)) > 0)
        sha256_update(&hasher, (size_t)got, block);
    if (got < 0)
        return error_system(ERROR_INPUT, "%s", path);
    *hash = finish(&hasher);
    return NULL;
}

char *crypto_sign(const char *key, const char *message) {
    struct hmac_sha256_ctx signer;
    uint8_t digest[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&signer, strlen(key), (const uint8_t *)key);
    hmac_sha256_update(&signer, strlen(message), (const uint8_t *)message);
    hmac_sha256_digest(&signer, sizeof digest, digest);
    return base64_encode(digest, sizeof digest);
}

Error *crypto_token(char **token) {
    uint8_t bytes[TOKEN_BYTES];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        return error_system(ERROR_FAILED, "cannot get random bytes");
    *token = spell("llab_", bytes, sizeof bytes);
    return NULL;
}
