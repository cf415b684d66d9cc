/* What makes a large image the same issue as before, and what proves that it is gone. */
#pragma once

#include "model/run.h"

/* The same picture in a rearranged layout, or under another name. */
bool image_is_moved(const Finding *earlier, const Finding *later);
/* Whether `scan` looked where `seen_in` found the image, and by limits that it breaks. */
bool image_would_show(const Scan *scan, const Finding *finding, const Scan *seen_in);
