/* The devices, the workers and the queue, and one job. */
#include "reports/dashboard/dashboard.h"
#include "reports/html.h"
#include "reports/lab_terminal.h"
#include "reports/markup.h"

enum { SHOWN_DEVICES = 300 };

static bool is_live(const json_t *job) {
    return string_among(json_view_text(job, "state"), WORDS("queued", "running"));
}

static const char *word_of(const json_t *job) {
    return json_view_text(job, json_get_text(job, "verdict") ? "verdict" : "state");
}

static void add_jobs(const Page *page, const json_t *jobs) {
    markup(page->out, "<table><thead><tr><th class=number>Job<th>State<th>Kind<th>What<th>Status<th></thead>\n");
    json_each (job, jobs) {
        AUTO_FREE char *status = lab_job_status(job);
        long long id = json_get_integer(job, "id");
        markup(page->out, "<tr><td class=number>%lld<td>", id);
        html_badge(page->out, word_of(job));
        markup(page->out, "<td class=word>%s<td><a class=\"row\" href=\"/jobs/%lld\">%s</a><td>%s<td>",
               json_view_text(job, "kind"), id, json_view_text(job, "title"), status);
        if (is_live(job))
            page_button(page, "Cancel", "/jobs/%lld/cancel", id);
    }
    markup(page->out, "</table>\n");
}

static void add_devices(const Page *page, const json_t *devices) {
    Text *out = page->out;
    markup(out, "<table><thead><tr><th>State<th>Device<th>Model<th>Worker<th>Why</thead>\n");
    for (size_t i = 0; i < MIN(json_array_size(devices), SHOWN_DEVICES); i++) {
        const json_t *device = json_array_get(devices, i);
        markup(out, "<tr><td>");
        html_badge(out, json_view_text(device, "state"));
        markup(out, "<td><b>%s</b> <small>%s</small><td>%s", json_view_text(device, "name"),
               json_view_text(device, "platform"), json_view_text(device, "model"));
        if (json_get_integer(device, "api"))
            markup(out, " <small>API %lld</small>", (long long)json_get_integer(device, "api"));
        markup(out, "<td>%s<td>%s", json_view_text(device, "worker"), json_view_text(device, "reason"));
        if (json_get_integer(device, "job"))
            markup(out, "<a href=\"/jobs/%lld\">job %lld</a>", (long long)json_get_integer(device, "job"),
                   (long long)json_get_integer(device, "job"));
    }
    markup(out, "</table>\n");
    if (json_array_size(devices) > SHOWN_DEVICES)
        markup(out, "<p class=\"quiet\">And %zu more.</p>", json_array_size(devices) - SHOWN_DEVICES);
}

void dashboard_lab(const Page *page, const json_t *devices, const json_t *workers, const json_t *jobs,
                   const json_t *tally) {
    Text *out = page->out;
    page_begin(page, "Lab", true);
    markup(out, "<h1>Lab <span>live</span></h1><section><h2>Workers and devices</h2><div class=\"tiles\">");
    json_each (worker, workers) {
        if (json_get_integer(worker, "is_alive"))
            markup(out, "<div class=\"tile\"><b>%lld of %lld</b> slots busy at %s</div>",
                   (long long)json_get_integer(worker, "running"), (long long)json_get_integer(worker, "slots"),
                   json_view_text(worker, "name"));
        else
            markup(out, "<div class=\"tile not_measured\"><b>away</b> %s</div>", json_view_text(worker, "name"));
    }
    markup(out, "</div>");
    if (json_array_size(devices))
        add_devices(page, devices);
    else
        markup(out, "<p class=\"quiet\">No phone is connected. Pages and programs need none.</p>");
    markup(out, "</section><section><header><h2>Queue</h2><p class=\"quiet\">");
    json_each (row, tally)
        markup(out, "%s%s %s", row_at ? " · " : "", units_count(json_get_number(row, "count")).text,
               json_view_text(row, "state"));
    markup(out, "</p></header>");
    add_jobs(page, jobs);
    markup(out, "</section>");
    page_end(page);
}

void dashboard_job(const Page *page, const json_t *job, const json_t *children) {
    const json_t *result = json_object_get(job, "result");
    int64_t run = json_get_integer(result, "run"), inquiry = json_get_integer(result, "inquiry");
    AUTO_FREE char *title = string_format("Job %lld", (long long)json_get_integer(job, "id")),
                   *status = lab_job_status(job);
    Text *out = page->out;
    page_begin(page, title, is_live(job));
    markup(out, "<section><header><h1>");
    html_badge(out, word_of(job));
    markup(out, " %s %s <span>%s</span></h1>", json_view_text(job, "kind"), json_view_text(job, "title"), title);
    if (is_live(job))
        page_button(page, "Cancel", "/jobs/%lld/cancel", (long long)json_get_integer(job, "id"));
    markup(out, "</header><p>%s</p>", status);
    if (run || inquiry)
        markup(out, "<p><a class=\"row\" href=\"/%s/%lld\">The result</a></p>", run ? "runs" : "inquiries",
               (long long)(run ? run : inquiry));
    if (json_array_size(children))
        add_jobs(page, children);
    json_each (attempt, json_object_get(job, "attempts")) {
        markup(out, "<h3>Attempt %lld <small>at %s%s%s, ", (long long)json_get_integer(attempt, "attempt"),
               json_view_text(attempt, "worker"), json_get_text(attempt, "device") ? " on " : "",
               json_view_text(attempt, "device"));
        page_time(page, json_view_text(attempt, "started_at"));
        markup(out, "</small></h3><p>%s</p>",
               string_equal(json_get_text(attempt, "reason"), status) ? "" : json_view_text(attempt, "reason"));
        if (*json_view_text(attempt, "log"))
            markup(out, "<pre tabindex=\"0\">%s</pre>", json_view_text(attempt, "log"));
    }
    markup(out, "</section>");
    page_end(page);
}
