#include "device-pool/phone/meminfo.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>

/* Columns come and go between versions, but PSS is always the first and the heap's size, use and room the last. */
enum { MOST_COLUMNS = 24, FEWEST_WITH_HEAP = 6, HARMONY_SWAP_PSS = 6, KILOBYTE = 1024 };

typedef struct {
    double bytes[MOST_COLUMNS];
    size_t count;
} Row;

static Row find_row(const char *text, const char *label) {
    Row row = {0};
    for (const char *line = text; line && !row.count; line = string_after(line, "\n")) {
        const char *at = line + strspn(line, " ");
        if (!string_starts(at, label) || *(at += strlen(label)) != ' ')
            continue;
        for (char *end; isdigit((unsigned char)*(at += strspn(at, " "))) && row.count < MOST_COLUMNS; at = end)
            row.bytes[row.count++] = (double)strtoll(at, &end, 10) * KILOBYTE;
    }
    return row;
}

static double pss_of(const char *text, const char *const *labels) {
    double sum = NAN;
    for (; *labels; labels++) {
        Row row = find_row(text, *labels);
        if (row.count)
            sum = fmax(0, sum) + row.bytes[0];
    }
    return sum;
}

/* Unlike PSS, it does not fall when memory is swapped out. A heap of no size was not asked. */
static double allocated_in(const char *text, const char *const *labels) {
    for (; *labels; labels++) {
        Row row = find_row(text, *labels);
        if (row.count >= FEWEST_WITH_HEAP && row.bytes[row.count - 3] > 0)
            return row.bytes[row.count - 2];
    }
    return NAN;
}

void meminfo_read_android(const char *text, Sample *sample) {
    const char *objects = string_after(text, " Objects");
    double graphics = pss_of(text, WORDS("Gfx dev", "EGL mtrack", "GL mtrack", "Graphics", "GL"));
    sample->values[METRIC_PSS] = pss_of(text, WORDS("TOTAL"));
    sample->values[METRIC_HEAP] = allocated_in(text, WORDS("Dalvik Heap", "Dalvik"));
    sample->values[METRIC_NATIVE_HEAP] = allocated_in(text, WORDS("Native Heap", "Native"));
    sample->values[METRIC_GRAPHICS] = graphics > 0 ? graphics : NAN; /* many drivers report nothing */
    sample->values[METRIC_VIEWS] = string_number_after(objects, " Views:");
    sample->values[METRIC_ACTIVITIES] = string_number_after(objects, " Activities:");
}

void meminfo_read_harmony(const char *text, Sample *sample) {
    Row heap = find_row(text, "ark ts heap");
    double graphics = pss_of(text, WORDS("GL", "Graph"));
    sample->values[METRIC_PSS] = pss_of(text, WORDS("Total"));
    sample->values[METRIC_HEAP] = heap.count ? heap.bytes[0] + heap.bytes[HARMONY_SWAP_PSS] : NAN;
    sample->values[METRIC_NATIVE_HEAP] = allocated_in(text, WORDS("native heap"));
    sample->values[METRIC_GRAPHICS] = graphics > 0 ? graphics : NAN;
}
