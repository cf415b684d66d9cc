/* Keeps foreign text as text. Every function accepts any bytes and writes valid UTF-8. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* A surrogate or an out-of-range value becomes U+FFFD. */
void escape_add_codepoint(Text *out, uint32_t codepoint);
/* Only replaces malformed sequences. */
void escape_utf8(Text *out, const char *string);
/* For HTML and XML, in content and in quoted attributes. */
void escape_markup(Text *out, const char *string);
/* Spells out control characters, line breaks included, so that text cannot steer a terminal or fake a line. */
void escape_terminal(Text *out, const char *string);
/* For the inside of a JavaScript string, whichever its quotes. Outside one it cannot become a call either. */
void escape_script(Text *out, const char *string);
/* One part of a URL's path. */
void escape_url(Text *out, const char *string);
/* One word of a shell command. */
void escape_shell(Text *out, const char *string);
char *escape_shell_word(const char *string);
/* For running text and table cells: no markup, link, mention or line break. */
void escape_markdown(Text *out, const char *string);
/* As a fenced block of code, which the text cannot end. */
void escape_markdown_block(Text *out, const char *string);
