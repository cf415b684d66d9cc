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
/* Counts what was written against the cap. False when the spool is now over a limit. */
bool spool_charge(const Spool *spool, double bytes);
/* One process at a time may dump. It does until it closes this descriptor; -1 while another does. */
int spool_lock_dumps(const Spool *spool);

/* For an agent's record: the scan's folder, else the spool's. Absolute; false when there is none. */
bool spool_find_record_folder(char folder[PATH_MAX]);
/* Whether that folder has room for one more. */
bool spool_admits_record(void);
