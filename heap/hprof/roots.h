/* Each kind of root becomes one invented node between the graph's root and the objects. */
#pragma once

#include "heap/hprof/hprof.h"
#include "heap/hprof/ids.h"

uint32_t roots_set_count(void);
/* Fills the first edges of the graph and appends the sets' own. */
void roots_link(Hprof *hprof, const IdIndex *ids, const Mapping *mapping);
