/* DOM children are linked to each other, so the shortest path to one runs along its siblings from whichever end is
 * nearer. What holds them is their parent. */
#pragma once

#include "heap/graph/route.h"
#include "heap/growth/series.h"

/* The element whose children the group's members are, or ROOT when they are no row of siblings. */
Node siblings_parent(const Series *series, uint32_t group);
/* Makes the route reach the group straight from that parent. If it can, `link` becomes that step. */
void siblings_reroute(Series *series, uint32_t group, Node parent, Route *route, size_t *link);
