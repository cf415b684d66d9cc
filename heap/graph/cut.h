/* What a fix would bring: the heap is walked again without the suspect references. */
#pragma once

#include "heap/graph/walk.h"
#include "model/finding.h"

enum { MOST_OTHER_PATHS = 3 };

/* Sets `freed_bytes`, and adds the paths that would still hold any of the examples. */
void cut_references(const Walk *walk, uint64_t *edges, const Node *examples, size_t count, Finding *finding);
/* Sets `retained_bytes` and `native_bytes` to what is reachable only through these objects. */
void cut_objects(const Walk *walk, const uint64_t *nodes, Finding *finding);
/* Takes the path. One through the same references as another of the finding is dropped. */
void cut_add_other_path(Finding *finding, Path path);
