/* The class table, the largest holders and the picture of a dump, from its dominator tree. */
#pragma once

#include "heap/graph/dominators.h"
#include "heap/graph/walk.h"
#include "model/summary.h"

/* Everything but the tree. `top_nodes` receives the nodes of the `top_count` rows, and may be NULL. */
HeapSummary summarise_heap(const Graph *graph, const Dominators *tree, size_t top_count, Node *top_nodes);
/* Without the path. */
ObjectRow summarise_object(const Graph *graph, const Dominators *tree, Node node);
void summarise_tree(const Graph *graph, const Dominators *tree, HeapSummary *summary);
