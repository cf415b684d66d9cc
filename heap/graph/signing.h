/* What identifies a leak across runs, builds and checkouts. */
#pragma once

#include "heap/graph/route.h"
#include "model/finding.h"

/* Adds a link to the signature. `at` is its place in both the route and the finding's path. */
void sign_link(const Graph *graph, const Route *route, size_t at, bool with_name, Finding *finding);
void sign_class(const Graph *graph, Node node, Finding *finding);
/* Marks the finding with what tells the holder of this link from its namesakes. */
void sign_holder(const Graph *graph, const Route *route, size_t at, Finding *finding);
/* Gives the finding its fingerprint, and the former one. */
void sign_off(Finding *finding);
