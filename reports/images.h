/* Large images in reports: where one is shown, each page's rate, and a package's listing. */
#pragma once

#include "reports/terminal.h"

/* Its name and its views. */
void images_terminal_evidence(Terminal *out, const ShownImage *image, int indent);
void images_html_evidence(Text *out, const ShownImage *image);
/* Both write nothing when no page showed an image. */
void images_terminal_rates(Terminal *out, const ImageCounts *counts);
void images_html_rates(Text *out, const ImageCounts *counts);
/* Of the document of `leaklab images`. */
void images_terminal_listing(Terminal *out, const json_t *document);
