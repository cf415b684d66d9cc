/* The reports of verifications and bisections, each rendered from the stored document. */
#pragma once

#include "reports/terminal.h"

typedef struct {
    const char *title;
    void (*terminal)(Terminal *out, const json_t *document);
    void (*html)(Text *out, const json_t *document); /* the page's sections */
    void (*markdown)(Text *out, const json_t *document);
} InquiryReport;

extern const InquiryReport VERIFY_REPORT, BISECT_REPORT;

/* Of "verify" or "bisect". */
const InquiryReport *inquiry_report(const char *kind);
void inquiry_page(Text *out, const InquiryReport *report, const json_t *document);

/* The parts that both share. */
void inquiry_headline(Terminal *out, const json_t *document);
void inquiry_heading(Text *out, const json_t *document);
void inquiry_markdown_heading(Text *out, const json_t *document);
void inquiry_html_commit(Text *out, const json_t *commit);
void inquiry_markdown_commit(Text *out, const json_t *commit);
/* A finding's path or stack, as a block of code. */
void inquiry_markdown_evidence(Text *out, const Finding *finding);
/* "+1 object and +2.2 KB per iteration", of any object with a finding's rates. May be empty. */
char *inquiry_rate(const json_t *figures);
