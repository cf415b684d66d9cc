/* Finding elements by Maestro's selectors, whose variables are filled in. */
#pragma once

#include "device-pool/ui/view.h"

typedef VECTOR(uint64_t) RowKeys;

/* Adds the selector's CSS to what the gaze asks of a page. Accepts NULL. */
void gaze_add(Gaze *gaze, const json_t *selector);
/* The best match, or NO_ELEMENT. `gaze` is the one that the view was taken with. */
size_t select_element(const View *view, const Gaze *gaze, const json_t *selector, bool off_screen_too);
/* A hash of the texts of each row that shows. Without a selector, rows are the largest set of like siblings.
 * Returns the area that they fill. */
Box select_rows(const View *view, const Gaze *gaze, const json_t *selector, RowKeys *keys);
/* For messages. */
char *selector_spell(const json_t *selector);
