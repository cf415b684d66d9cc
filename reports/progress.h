/* Messages on stderr. Secrets and control characters never reach it. */
#pragma once

#include "base/memory.h"

void progress_line(const char *format, ...) PRINTF_LIKE(1, 2);
/* On a terminal, a line that the next message replaces; elsewhere, printed only every half minute. */
void progress_status(const char *format, ...) PRINTF_LIKE(1, 2);
void progress_clear(void);
/* For one of several processes that share stderr: its lines get the label, and none is replaced. Borrows the label. */
void progress_share(const char *label);
/* A line of a service's log, with the time in front. */
void progress_log(const char *format, ...) PRINTF_LIKE(1, 2);
