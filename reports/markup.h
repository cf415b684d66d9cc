/* Writing HTML, XML and Markdown. */
#pragma once

#include "base/text.h"

/* Like printf, but every %s is escaped, so foreign text cannot become markup. Knows %s, %d, %lld, %zu, %.1f and %%. */
void markup(Text *out, const char *format, ...) PRINTF_LIKE(2, 3);
void markdown(Text *out, const char *format, ...) PRINTF_LIKE(2, 3);
