/* Anonymous mappings, in whole pages. Unmapping the middle of one leaves two. */
#pragma once

void mappings_reset(void);
