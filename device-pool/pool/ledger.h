/* What every leaklab process on this host knows about a device or an account, whatever its home or its user: who has
 * it, how often it has failed, and what a crash left behind. One small JSON file for each, changed under a lock.
 *
 * A lease ends when its holder releases it, dies, or stops renewing it. */
#pragma once

#include "base/json.h"
#include "base/waiting.h"

char *ledger_folder(void);
/* A copy of the record; empty when there is none. An ended lease is left out. */
Error *ledger_read(const char *key, json_t **record);
/* Takes `value`. NULL removes the field. */
Error *ledger_set(const char *key, const char *field, json_t *value);

/* Sets `taken`, unless another process has it. */
Error *lease_take(const char *key, const char *purpose, double seconds, bool *taken);
/* Fails when another process has taken it meanwhile. */
Error *lease_renew(const char *key, double seconds);
void lease_release(const char *key);
/* Who holds a record's lease, in words; NULL when nobody does. */
char *lease_holder(const json_t *record);
