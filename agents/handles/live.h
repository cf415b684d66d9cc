/* What the agent knows about each open scope, reference, promise and scheduled callback, by its address. Each thread
 * has a table of its own, as Node-API objects never leave their thread. */
#pragma once

#include "tally.h"

typedef struct Live Live;

struct Live {
    Live *next;
    void *key;
    Site *site;
    Env env;                  /* of a reference */
    void (*callback)(void);   /* of a timer or a piece of work */
    const char *script_stack; /* that scheduled it */
};

/* The entry, which is made if there is none. NULL without memory. */
Live *live_put(void *key);
Live *live_get(void *key);
/* Also lowers its site. */
void live_drop(void *key);
void live_each(void (*visit)(const Live *, void *), void *context);
/* For a thread that ends: Node frees what its addons still held. */
void live_drop_all(void);
