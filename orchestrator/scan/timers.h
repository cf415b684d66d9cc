/* Timers that pile up may only be waiting for their time. Node's dumps tell that time. */
#pragma once

#include "model/finding.h"

/* Seconds for which the timers are set that pile up in this finding; 0 when it has none. */
double timers_delay(const Finding *finding);
