/* The handles agent's record. A site is a kind and the address of the call, so counting walks no stack. */
#pragma once

#include "node.h"
#include "protocol.h"

enum { SCRIPT_STACK_BYTES = 2048 };

typedef struct Site Site;

bool tally_start(void);
void tally_set_flag(uint32_t flag);
/* The record's path with a suffix, opened for writing; negative on failure. */
int tally_open_beside(const char *suffix);

/* NULL when there is no room. */
Site *tally_site(SiteKind kind, void *caller);
uint32_t tally_number(const Site *site);
/* Counts one more. True when a new high makes its stacks worth taking: a leaking call then replaces a harmless first
 * one. */
bool tally_raise(Site *site);
void tally_lower(Site *site);
void tally_keep_stacks(Site *site, void *caller, const char *script_stack);
