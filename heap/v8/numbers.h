/* Decimal numbers between commas and white space: nine tenths of a snapshot, so they are parsed with vector
 * instructions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `bytes` must be readable for CURSOR_PADDING more, and `values` have room for `length / 2 + NUMBERS_SPARE`.
 * Returns how many bytes were good: `length`, unless something other than a number is met. */
size_t numbers_parse(const uint8_t *bytes, size_t length, uint64_t *values, size_t *count);
/* The same on any processor. */
size_t numbers_parse_portably(const uint8_t *bytes, size_t length, uint64_t *values, size_t *count);

enum { NUMBERS_SPARE = 64 };
