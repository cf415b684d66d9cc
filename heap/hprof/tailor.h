/* Tailor's encoding of an Android dump, which drops serial numbers, record lengths and the text of strings. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define TAILOR_MAGIC "JAVA PROFILE 6.0.1"

/* Writes the same heap to `out` as HPROF. */
Error *tailor_decode(int fd, uint64_t size, int out);
