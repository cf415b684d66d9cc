#include "base/sha1.h"

#include "base/cursor.h"
#include "base/text.h"

enum { BLOCK = 64 };

static uint32_t rotate(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static uint32_t round_term(size_t round, uint32_t b, uint32_t c, uint32_t d) {
    switch (round / 20) {
    case 0:
        return ((b & c) | (~b & d)) + 0x5A827999;
    case 1:
        return (b ^ c ^ d) + 0x6ED9EBA1;
    case 2:
        return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
    default:
        return (b ^ c ^ d) + 0xCA62C1D6;
    }
}

static void absorb(uint32_t state[5], const uint8_t *block) {
    uint32_t words[80], v[5];
    memcpy(v, state, sizeof v);
    for (size_t t = 0; t < COUNT_OF(words); t++) {
        words[t] = t < 16 ? (uint32_t)load_big_endian(block + 4 * t, 4)
                          : rotate(words[t - 3] ^ words[t - 8] ^ words[t - 14] ^ words[t - 16], 1);
        uint32_t next[5] = {rotate(v[0], 5) + round_term(t, v[1], v[2], v[3]) + v[4] + words[t], v[0], rotate(v[1], 30),
                            v[2], v[3]};
        memcpy(v, next, sizeof v);
    }
    for (size_t i = 0; i < COUNT_OF(v); i++)
        state[i] += v[i];
}

void sha1_digest(const void *bytes, size_t length, uint8_t digest[SHA1_BYTES]) {
    AUTO_TEXT Text padded = {0};
    uint64_t bits = htobe64((uint64_t)length * 8);
    text_add_bytes(&padded, bytes, length);
    text_add_char(&padded, (char)0x80);
    while (padded.length % BLOCK != BLOCK - sizeof bits)
        text_add_char(&padded, 0);
    text_add_bytes(&padded, &bits, sizeof bits);

    uint32_t state[5] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    for (size_t at = 0; at < padded.length; at += BLOCK)
        absorb(state, (const uint8_t *)padded.data + at);
    for (size_t i = 0; i < SHA1_BYTES; i++)
        digest[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
}

char *sha1_brief(const void *bytes, size_t length) {
    enum { BRIEF_BYTES = 8 };
    uint8_t digest[SHA1_BYTES];
    sha1_digest(bytes, length, digest);
    Text hex = {0};
    for (size_t i = 0; i < BRIEF_BYTES; i++)
        text_addf(&hex, "%02x", digest[i]);
    return text_take(&hex);
}
