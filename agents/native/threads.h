/* Threads from their creation until they have both ended and been joined or detached. */
#pragma once

void threads_reset(void);
