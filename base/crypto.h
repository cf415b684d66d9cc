/* SHA-256 and random tokens, through Nettle and the kernel. */
#pragma once

#include "base/error.h"

/* In hexadecimal, both. */
char *crypto_hash_text(const char *text);
Error *crypto_hash_file(const char *path, char **hash);
/* HMAC-SHA256, in base64. */
char *crypto_sign(const char *key, const char *message);
/* "llab_" and 192 random bits. */
Error *crypto_token(char **token);
