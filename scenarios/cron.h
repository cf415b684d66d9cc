/* Five-field cron lines, in a time zone.
 *
 * When the clocks go forward, a time that is skipped comes due at the jump. When they go back, a time that repeats
 * comes due only the first time, unless the line runs every hour. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t minutes, hours, days, months, weekdays; /* a bit for each value */
    bool needs_both_days;                            /* otherwise either day field will do, as in every cron */
} Cron;

/* Also refuses a line that never comes due. */
Error *cron_parse(const char *line, Cron *cron);
/* libc takes a misspelt zone for UTC. */
bool zone_exists(const char *zone);
/* The first due time after this one, in epoch seconds. No `zone` is the host's. It sets TZ meanwhile. */
int64_t cron_next(const Cron *cron, const char *zone, int64_t after);
