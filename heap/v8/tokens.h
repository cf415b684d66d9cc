/* Just enough JSON scanning to step through a snapshot that is too large to parse as a whole. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/text.h"

/* The next byte that is not white space, left in place; 0 at the end of the file. */
uint8_t token_peek(Cursor *cursor);
/* Takes that byte if it is `wanted`. */
bool token_take(Cursor *cursor, char wanted);
Error *token_expect(Cursor *cursor, char wanted);
/* Appends the first kilobyte of the decoded string; NULL only skips it. */
Error *token_string(Cursor *cursor, Text *out);
Error *token_whole_string(Cursor *cursor, Text *out);
Error *token_skip_value(Cursor *cursor);
/* Says that the file is cut short, or else what was expected here. */
Error *token_unexpected(Cursor *cursor, const char *expected) __attribute__((returns_nonnull));
