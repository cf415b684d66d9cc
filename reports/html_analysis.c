/* The report of `analyze` and `diff`. */
#include "reports/html.h"

#include "base/files.h"
#include "reports/images.h"
#include "reports/markup.h"

extern const char EMBEDDED_ICICLE_JS[];

enum { SHOWN_ROWS = 100 };

/* The data travels in an attribute, where escaping keeps it from ever being read as markup or script. */
static void add_tree(Text *out, const HeapSummary *summary) {
    AUTO_JSON json_t *boxes = json_array();
    vector_each (box, &summary->tree)
        json_array_append_new(boxes, json_pack("[o, I, I, I]", json_text(box->name), (json_int_t)box->parent,
                                               (json_int_t)box->count, (json_int_t)box->retained_bytes));
    AUTO_TEXT Text data = {0};
    json_write(&data, boxes, false);
    markup(out,
           "<section><h2>Dominator tree</h2><p class=\"quiet\">Each box is as wide as the memory that its objects keep "
           "alive, and sits below what "
           "keeps them alive. A gap is their own size, and boxes too narrow to draw. Click a box to zoom in, and one "
           "above it to zoom out.</p>\n"
           "<div id=\"icicle\" data-boxes=\"%s\"></div><p id=\"icicle-status\" class=\"quiet\" "
           "aria-live=\"polite\"></p></section>\n<script>\n",
           text_string(&data));
    text_add(out, EMBEDDED_ICICLE_JS);
    markup(out, "</script>\n");
}

static void add_changes(Text *out, const Analysis *analysis) {
    markup(out, "<section><h2>Changes from the first dump to the last</h2><table><thead><tr><th>Class<th "
                "class=number>Objects before"
                "<th class=number>Objects after<th class=number>Change<th class=number>Change in size</thead>\n");
    for (size_t i = 0; i < analysis->changes.count; i++) {
        const ClassChange *change = &analysis->changes.items[i];
        double more = (double)(change->count_after - change->count_before),
               gained = (double)(change->bytes_after - change->bytes_before);
        if (i < SHOWN_ROWS / 2 || i + SHOWN_ROWS / 4 >= analysis->changes.count)
            markup(out,
                   "<tr><td><code>%s</code><td class=number>%s<td class=number>%s<td class=number>%s%s<td "
                   "class=number>%s%s\n",
                   change->name, units_count((double)change->count_before).text,
                   units_count((double)change->count_after).text, more > 0 ? "+" : "", units_count(more).text,
                   gained > 0 ? "+" : "", units_bytes(gained).text);
    }
    markup(out, "</table></section>\n");
}

static void add_overview(Text *out, const Analysis *analysis) {
    const HeapSummary *summary = &analysis->summary;
    size_t leaks = findings_leak_count(&analysis->findings);
    if (leaks)
        markup(out, "<section><h2><span class=\"badge leak\">leak</span> %zu leak%s</h2>", leaks,
               leaks == 1 ? "" : "s");
    else if (analysis->files.count == 1)
        markup(out, "<section><h2>No rule found a leak</h2>");
    else
        markup(out, "<section><h2>%s</h2>",
               analysis->files.count == 2 ? "Growth was not judged" : "Nothing keeps growing");
    markup(out, "<dl class=\"facts\">");
    html_fact(out, "Format", analysis->format);
    html_fact(out, "Objects", units_count((double)summary->objects).text);
    html_fact(out, "Size", units_bytes((double)summary->total_bytes).text);
    html_fact(out, "Reachable", units_bytes((double)summary->reachable_bytes).text);
    if (summary->native_bytes)
        html_fact(out, "Native", units_bytes((double)summary->native_bytes).text);
    markup(out, "</dl><p class=\"quiet\">Sizes are %s.</p>\n", analysis->size_model);
    html_notices(out, &analysis->warnings);
    html_findings(out, &analysis->findings);
    images_html_rates(out, &analysis->images);
    markup(out, "</section>\n");
}

void html_of_analysis(Text *out, const Analysis *analysis) {
    AUTO_TEXT Text title = {0};
    vector_each (file, &analysis->files)
        text_addf(&title, "%s%s", title.length ? " → " : "", path_name(*file));
    html_begin(out, text_string(&title));
    markup(out, "<header><h1>leaklab <span>%s</span></h1></header>\n", text_string(&title));
    add_overview(out, analysis);
    if (analysis->files.count > 1)
        add_changes(out, analysis);
    add_tree(out, &analysis->summary);
    markup(out, "<section><h2>Holders and classes</h2>");
    html_holders(out, &analysis->summary.top);
    html_classes(out, &analysis->summary.classes, SHOWN_ROWS);
    markup(out, "</section>\n");
    html_end(out);
}
