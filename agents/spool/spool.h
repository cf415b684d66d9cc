/* The bounded folder into which an agent writes outside a scan: see protocol.h. Several processes may share it. */
#pragma once

#include <limits.h>
#include <stdbool.h>

enum { SPOOL_NAME_BYTES = 80 };

typedef struct {
    char root[PATH_MAX], folder[PATH_MAX]; /* absolute, with room for a name */
    double most_bytes, daily_bytes;
} Spool;

/* False without a spool, and for a process that the sampling rate leaves out. */
bool spool_open(Spool *spool);
/* Whether this much more fits both the folder and today's cap. */
bool spool_has_room(const Spool *spool, double bytes);
void spool_charge(const Spool *spool, double bytes);
/* For an agent's record: the scan's folder, else the spool's if it has room. Absolute; false when there is none. */
bool spool_find_record_folder(char folder[PATH_MAX]);
