#include "reports/images.h"

#include "base/files.h"
#include "base/units.h"
#include "reports/markup.h"

void images_terminal_evidence(Terminal *out, const ShownImage *image, int indent) {
    if (image->name)
        terminal_put(out, STYLE_PLAIN, "%*s%s\n", indent, "", image->name);
    vector_each (level, &image->hierarchy) {
        bool is_view = level == image->hierarchy.items;
        terminal_put(out, is_view ? STYLE_BOLD : STYLE_PLAIN, "%*s %s %s\n", indent, "", is_view ? " ▶" : "in", *level);
    }
}

void images_html_evidence(Text *out, const ShownImage *image) {
    if (image->name)
        markup(out, "<p><code>%s</code></p>", image->name);
    if (!image->hierarchy.count)
        return;
    markup(out, "<ol class=\"path\">");
    for (size_t i = image->hierarchy.count; i-- > 0;)
        markup(out, "<li%s><code>%s</code></li>", i ? "" : " class=target", image->hierarchy.items[i]);
    markup(out, "</ol>\n");
}

static bool has_images(const ImageCounts *counts) {
    vector_each (row, counts)
        if (row->shown)
            return true;
    return false;
}

static double percent(const PageImages *row) {
    return 100 * (double)row->large / (double)MAX(1, row->shown);
}

void images_terminal_rates(Terminal *out, const ImageCounts *counts) {
    if (!has_images(counts))
        return;
    vector_each (row, counts) {
        terminal_put(out, STYLE_PLAIN, "%s", row == counts->items ? "  large images: " : "; ");
        if (row->shown)
            terminal_put(out, STYLE_PLAIN, "%lld of %lld (%.0f%%) on %s", (long long)row->large, (long long)row->shown,
                         percent(row), row->page);
        else
            terminal_put(out, STYLE_PLAIN, "no image on %s", row->page);
    }
    text_add(&out->text, "\n");
}

void images_html_rates(Text *out, const ImageCounts *counts) {
    if (!has_images(counts))
        return;
    markup(out, "<h3>Images</h3><table><thead><tr><th>Where<th class=number>Images<th class=number>Large<th "
                "class=number>Rate</thead>\n");
    vector_each (row, counts)
        markup(out, "<tr><td>%s<td class=number>%lld<td class=number>%lld<td class=number>%.1f%%\n", row->page,
               (long long)row->shown, (long long)row->large, percent(row));
    markup(out, "</table>\n");
}

static char *spell_size(const json_t *row, const char *width, const char *height) {
    return string_format("%.0fx%.0f", json_get_number(row, width), json_get_number(row, height));
}

static void put_rows(Terminal *out, const json_t *rows) {
    static const char columns[] = "%2s%9s  %11s  %11s  %9s  %s\n";
    if (json_array_size(rows)) {
        text_add(&out->text, "\n");
        terminal_put(out, STYLE_DIM, columns, "", "DECODED", "SCALED TO", "PIXELS", "ON DISK", "FILE");
    }
    json_each (row, rows) {
        AUTO_FREE char *own = spell_size(row, "width", "height"),
                       *scaled = spell_size(row, "decoded_width", "decoded_height");
        terminal_put(out, STYLE_PLAIN, columns, json_get_flag(row, "large") ? "!" : "",
                     units_bytes(json_get_number(row, "decoded_bytes")).text, string_equal(own, scaled) ? "" : scaled,
                     own, units_bytes(json_get_number(row, "file_bytes")).text, json_view_text(row, "file"));
    }
}

void images_terminal_listing(Terminal *out, const json_t *document) {
    const json_t *findings = json_object_get(document, "findings"), *all = json_object_get(document, "images");
    if (json_array_size(findings))
        terminal_put(out, STYLE_RED, "LARGE IMAGES");
    else if (json_array_size(json_object_get(document, "unreadable")) || !json_get_integer(document, "read"))
        terminal_put(out, STYLE_YELLOW, "NOT MEASURED");
    else
        terminal_put(out, STYLE_GREEN, "CLEAN");
    terminal_put(out, STYLE_BOLD, "  %s", json_view_text(document, "path"));
    terminal_put(out, STYLE_PLAIN, ": %s\n", json_view_text(document, "reason"));
    put_rows(out, all ? all : findings);
    text_add(&out->text, "\n");
    for (const char *const *list = WORDS("unreadable", "skipped"); *list; list++) {
        json_each (row, json_object_get(document, *list)) {
            terminal_put(out, STYLE_YELLOW, "  %s: ", *list);
            terminal_put(out, STYLE_PLAIN, "%s: %s\n", json_view_text(row, "file"), json_view_text(row, "problem"));
        }
    }
    terminal_put(out, STYLE_PLAIN, "Report:        %s\n", path_short(json_view_text(document, "report")));
}
