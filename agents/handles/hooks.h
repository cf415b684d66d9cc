/* What an addon calls in place of Node's own functions. */
#pragma once

/* On a thread that runs JavaScript, with a scope open. Tests what rests on V8's private layout. */
void hooks_start(void);
/* The hook for a symbol, or NULL. */
void *hooks_find(const char *symbol);
/* Writes which object of the latest heap snapshot each of this thread's references holds. */
void hooks_write_objects(void);
