#include "orchestrator/triage/images.h"

bool image_is_moved(const Finding *earlier, const Finding *later) {
    const ShownImage *a = earlier->image, *b = later->image;
    return a && b && a->width == b->width && a->height == b->height && (!a->page || string_equal(a->page, b->page)) &&
           (string_equal(a->name, b->name) || (!a->name && !b->name) || a->file_bytes == b->file_bytes);
}

static bool has_looked_at(const Scan *scan, const char *page) {
    vector_each (row, &scan->images)
        if (!page || string_equal(row->page, page))
            return true;
    return false;
}

/* A place that was not seen at all is gone only if the same steps led to it, and found each screen loaded. */
bool image_would_show(const Scan *scan, const Finding *finding, const Scan *seen_in) {
    const ImageCoverage *coverage = &scan->image_coverage;
    return !scan->gap && has_looked_at(scan, finding->image->page) &&
           image_is_large(finding->image, &coverage->limits) &&
           !strings_contain(&coverage->unread, finding->fingerprint) &&
           ((string_equal(scan->steps_digest, seen_in->steps_digest) && !coverage->has_gap) ||
            strings_contain(&coverage->read, finding->fingerprint));
}
