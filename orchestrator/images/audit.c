#include "orchestrator/images/audit.h"

#include "base/units.h"
#include "orchestrator/publish.h"

#include <math.h>

enum { MOST_WARNINGS = 20 };

void audit_free(Audit *audit) {
    packaged_images_free(&audit->images);
}

/* Rounded as Android does. Its name is borrowed. */
static ShownImage decode(const Audit *audit, const PackagedImage *image) {
    double scale = image->resource.density > 0 ? audit->density / image->resource.density : 1;
    return (ShownImage){image->file,
                        NULL,
                        fmax(1, round(image->header.width * scale)),
                        fmax(1, round(image->header.height * scale)),
                        image->file_bytes,
                        NAN,
                        NAN};
}

static bool is_large(const Audit *audit, const PackagedImage *image) {
    ShownImage decoded = decode(audit, image);
    return !image->problem && image_is_large(&decoded, &audit->limits);
}

static char *describe(const Audit *audit, const PackagedImage *image) {
    ShownImage decoded = decode(audit, image);
    AUTO_FREE char *scaled = decoded.width == image->header.width
                                 ? string_copy("")
                                 : string_format(", scaled from %.0f to %.0f dpi: %.0f × %.0f", image->resource.density,
                                                 audit->density, decoded.width, decoded.height);
    return string_format("%u × %u pixels%s (%s decoded) from a file of %s", image->header.width, image->header.height,
                         scaled, units_bytes(image_decoded_bytes(&decoded)).text, units_bytes(image->file_bytes).text);
}

static Finding finding_of(const Audit *audit, const PackagedImage *image) {
    ShownImage decoded = decode(audit, image);
    Finding finding = image_finding(&decoded);
    string_replace(&finding.rule, string_copy(RULE_PACKAGED_IMAGE));
    string_replace(&finding.class_name, string_copy(image->resource.name));
    string_replace(&finding.message, describe(audit, image));
    strings_free(&finding.signature);
    strings_add(&finding.signature, image->resource.name);
    finding_seal(&finding);
    return finding;
}

static json_t *row_of(const Audit *audit, const PackagedImage *image) {
    CLEANUP(finding_free) Finding finding = finding_of(audit, image);
    ShownImage decoded = decode(audit, image);
    return json_pack("{s:o, s:s, s:i, s:i, s:o, s:o, s:o, s:o, s:o, s:b, s:o, s:s}", "file", json_text(image->file),
                     "format", image->header.format, "width", (int)image->header.width, "height",
                     (int)image->header.height, "file_bytes", json_measure(image->file_bytes), "density",
                     json_measure(image->resource.density > 0 ? image->resource.density : NAN), "decoded_width",
                     json_measure(decoded.width), "decoded_height", json_measure(decoded.height), "decoded_bytes",
                     json_measure(image_decoded_bytes(&decoded)), "large", is_large(audit, image), "resource",
                     json_text(image->resource.name), "fingerprint", finding.fingerprint);
}

typedef struct {
    json_t *json;
} Row;

static int largest_first(const void *first, const void *second) {
    const json_t *a = ((const Row *)first)->json, *b = ((const Row *)second)->json;
    int order = COMPARE(json_get_number(b, "decoded_bytes"), json_get_number(a, "decoded_bytes"));
    return order ? order : strcmp(json_view_text(a, "file"), json_view_text(b, "file"));
}

json_t *audit_to_json(const Audit *audit, bool lists_all) {
    json_t *object = json_pack("{s:o, s:[], s:[], s:[], s:o*}", "density", json_measure(audit->density), "findings",
                               "unreadable", "skipped", "images", lists_all ? json_array() : NULL);
    VECTOR(Row) rows = {0};
    vector_each (image, &audit->images) {
        if (image->problem)
            json_array_append_new(
                json_object_get(object, image->is_other_format ? "skipped" : "unreadable"),
                json_pack("{s:o, s:o}", "file", json_text(image->file), "problem", json_text(image->problem)));
        else
            vector_push(&rows, (Row){row_of(audit, image)});
    }
    vector_sort(&rows, largest_first);
    vector_each (row, &rows) {
        if (json_get_flag(row->json, "large"))
            json_array_append(json_object_get(object, "findings"), row->json);
        if (lists_all)
            json_array_append(json_object_get(object, "images"), row->json);
        json_decref(row->json);
    }
    json_object_set_new(object, "read", json_integer((json_int_t)rows.count));
    vector_free(&rows);
    return object;
}

/* A device loads one variant of a resource, so the largest stands for all. */
static void add_variant(Findings *findings, Finding found) {
    Finding *kept = findings_find(findings, found.fingerprint);
    if (!kept) {
        vector_push(findings, found);
        return;
    }
    if (found.retained_bytes > kept->retained_bytes) {
        Finding smaller = *kept;
        *kept = found;
        found = smaller;
    }
    kept->count += found.count;
    vector_each (note, &found.notes)
        strings_add(&kept->notes, *note);
    strings_addf(&kept->notes, "also large: %s", found.image->name);
    finding_free(&found);
}

Scan audit_to_scan(const Audit *audit, const char *label) {
    Scan scan = {string_format("images in %s", label), string_copy(label), string_copy(IMAGES_KIND),
                 .steps_digest = string_format("%.0f dpi", audit->density), .image_coverage.limits = audit->limits};
    int64_t read = 0, large = 0, unreadable = 0;
    vector_each (image, &audit->images) {
        read += !image->problem;
        large += is_large(audit, image);
        unreadable += image->problem && !image->is_other_format;
        if (is_large(audit, image))
            add_variant(&scan.findings, finding_of(audit, image));
        if (!image->problem)
            continue;
        CLEANUP(finding_free) Finding unknown = finding_of(audit, image);
        strings_add(&scan.image_coverage.unread, unknown.fingerprint);
        if (scan.warnings.count < MOST_WARNINGS)
            strings_addf(&scan.warnings, "%s: %s", image->file, image->problem);
    }
    findings_sort(&scan.findings);
    image_counts_add(&scan.images, label, read, large);
    scan.gap = unreadable
                   ? string_format("%lld file%s could not be read", (long long)unreadable, unreadable == 1 ? "" : "s")
               : read ? NULL
                      : string_copy("it has no PNG, JPEG, WebP or GIF");
    scan.verdict = large ? VERDICT_LEAK : scan.gap ? VERDICT_NOT_MEASURED : VERDICT_CLEAN;
    scan.reason = read ? string_format("%s of %s image%s %s large at %.0f dpi%s%s",
                                       large ? units_count((double)large).text : "none", units_count((double)read).text,
                                       read == 1 ? "" : "s", large > 1 ? "are" : "is", audit->density,
                                       scan.gap ? "; " : "", scan.gap ? scan.gap : "")
                       : string_copy(scan.gap);
    return scan;
}

Error *audit_store(Store *store, const Scan *scan, Run *run) {
    int64_t id = 0;
    TRY(store_begin_run(store, IMAGES_KIND, &id));
    TRY(store_add_scan(store, id, scan));
    return publish_finish_run(store, id, run);
}
