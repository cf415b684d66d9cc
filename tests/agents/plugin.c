/* Built twice, with frames of different sizes: the same return address then needs different unwind rules. */
#include <stdlib.h>

void *plugin_allocate(size_t bytes);

void *plugin_allocate(size_t bytes) {
    volatile char frame[FRAME_BYTES];
    frame[0] = 0;
    return malloc(bytes + (size_t)frame[0]);
}
