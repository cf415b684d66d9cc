/* A library's collection, such as a Subject's observers, serves many callers, and its members all look alike. The
 * callers' functions that pile up behind the members tell one leak from another. */
#pragma once

#include "heap/growth/parts.h"
#include "model/finding.h"

/* Adds a mark for each such function. Call it once the finding has its signature and its other marks. */
void callers_mark(Series *series, const Parts *parts, uint32_t part, Finding *finding);
