/* Which stack opened each descriptor. Safe in a signal handler, and in a child of vfork, where it does nothing. */
#pragma once

#include "unwind.h"

void descriptors_reset(void);

/* Returns the descriptor, and ignores a negative one. An older entry of that number is retired: it was closed by some
 * way that has no hook. */
int descriptors_opened(int descriptor, const Caller *caller);

/* To be called before closing, because another thread may get the number at once. */
void descriptors_closing(int descriptor);
void descriptors_closing_range(unsigned first, unsigned last);
