/* What a collection's member really is. Many timers or listeners look alike, and differ only in the code they call. */
#pragma once

#include "heap/graph/graph.h"

typedef struct {
    const Graph *graph;
    uint8_t *role_of_type;
    IntMap outer_of, place_of; /* by the engine's record of a function; filled on first use */
    bool has_places;
} Payloads;

Payloads payloads_new(const Graph *graph);
void payloads_free(Payloads *payloads);
/* Whether it is a function, an anonymous class, or something that only calls one. Its class then says too little. */
bool payload_is_callback(const Payloads *payloads, Node node);
/* What it will call, or else itself. */
Node payload_of(const Payloads *payloads, Node node);
/* Equal for the payloads that one piece of code made, within one dump. */
uint64_t payload_origin(const Payloads *payloads, Node payload);
/* Equal for the payloads that one piece of code made, in all dumps of a process. */
char *payload_key(Payloads *payloads, Node payload);
/* The same across builds, such as "function 2 of open() in src/shop". */
char *payload_name(Payloads *payloads, Node payload);
/* A short hash of an object's first fields, or a scope's variables. A minifier leaves a property's name as it is. */
char *payload_shape(const Graph *graph, Node node);
