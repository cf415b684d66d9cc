#include "reports/inquiry.h"

#include "base/escape.h"
#include "reports/html.h"
#include "reports/markup.h"
#include "reports/wording.h"

#include <ctype.h>

const InquiryReport *inquiry_report(const char *kind) {
    return string_equal(kind, "verify") ? &VERIFY_REPORT : string_equal(kind, "plan") ? &PLAN_REPORT : &BISECT_REPORT;
}

void inquiry_page(Text *out, const InquiryReport *report, const json_t *document) {
    AUTO_FREE char *words = wording_verdict(json_view_text(document, "verdict")),
                   *title = string_format("%s: %s", report->title, words);
    html_begin(out, title);
    markup(out, "<header><h1>leaklab <span>%s</span></h1><p class=\"quiet\">started %s</p></header>\n", title,
           json_view_text(document, "started_at"));
    report->html(out, document);
    if (json_get_text(document, "rerun"))
        markup(out, "<p class=\"quiet\">Run it again: <code>%s</code></p>\n", json_view_text(document, "rerun"));
    html_end(out);
}

void inquiry_headline(Terminal *out, const json_t *document) {
    const char *verdict = json_view_text(document, "verdict");
    AUTO_FREE char *words = wording_verdict(verdict);
    for (char *letter = words; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    terminal_put(out, terminal_style_of(verdict), "%s", words);
    terminal_put(out, STYLE_BOLD, "  %s", json_view_text(document, "scenario"));
    terminal_put(out, STYLE_PLAIN, ": %s", json_view_text(document, "reason"));
    terminal_put(out, STYLE_DIM, " (%s)\n", units_duration(json_get_number(document, "seconds")).text);
}

void inquiry_heading(Text *out, const json_t *document) {
    markup(out, "<h2>");
    html_badge(out, json_view_text(document, "verdict"));
    markup(out, " %s</h2>\n<p class=\"reason\">%s</p>\n", json_view_text(document, "scenario"),
           json_view_text(document, "reason"));
}

void inquiry_markdown_heading(Text *out, const json_t *document) {
    AUTO_FREE char *words = wording_verdict(json_view_text(document, "verdict"));
    markdown(out, "### leaklab: %s\n\n**%s**: %s.\n\n", words, json_view_text(document, "scenario"),
             json_view_text(document, "reason"));
}

void inquiry_markdown_evidence(Text *out, const Finding *finding) {
    Terminal lines = {0};
    terminal_evidence(&lines, finding, 0);
    if (lines.text.length)
        escape_markdown_block(out, text_string(&lines.text));
    text_free(&lines.text);
}

char *inquiry_rate(const json_t *figures) {
    return wording_rate(json_get_number(figures, "objects_per_iteration"),
                        json_get_number(figures, "bytes_per_iteration"),
                        json_get_text(figures, "unit") ? json_get_text(figures, "unit") : "iteration");
}
