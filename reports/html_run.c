/* The report of a run. */
#include "reports/html.h"

#include "base/files.h"
#include "reports/chart.h"
#include "reports/markup.h"

#include <inttypes.h>
#include <math.h>

static const char *const VERDICT_WORDS[] = {"clean", "not measured", "leak"};

static void add_badge(Text *out, Verdict verdict) {
    markup(out, "<span class=\"badge %s\">%s</span>", VERDICT_NAMES[verdict], VERDICT_WORDS[verdict]);
}

static void add_metric_chart(Text *out, const Scan *scan, Metric metric, const char *title, int height) {
    /* A few long iterations show more against the clock. */
    bool by_time = scan->iterations < 10;
    Chart chart = {title, by_time ? "second" : "iteration", metric_unit(metric), .width = 500, .height = height};
    AUTO_STRINGS Strings labels = {0};
    vector_each (sample, &scan->samples)
        if (!isnan(sample->values[metric]))
            vector_push(&chart.points,
                        (ChartPoint){by_time ? sample->seconds : (double)sample->iteration, sample->values[metric],
                                     sample->collected && metric == METRIC_HEAP});
    if (!chart.points.count)
        return;
    vector_each (dump, &scan->dumps) {
        strings_addf(&labels, "%zu", labels.count + 1);
        vector_push(&chart.marks, (ChartMark){by_time ? dump->seconds : (double)dump->iteration, *vector_last(&labels),
                                              dump->detail, !string_equal(dump->cause, "scheduled")});
    }
    chart_draw(out, &chart);
}

static void add_dumps(Text *out, const Scan *scan) {
    markup(out, "<h3>Dumps</h3><table><thead><tr><th>Mark<th class=number>Iteration<th>Cause<th>File</thead>\n");
    vector_each (dump, &scan->dumps)
        markup(out, "<tr><td>%zu<td class=number>%s<td><b>%s</b> · %s<td><code>%s</code>\n",
               (size_t)(dump - scan->dumps.items) + 1, units_count((double)dump->iteration).text, dump->cause,
               dump->detail, path_name(dump->file));
    markup(out, "</table>\n");
    vector_each (dump, &scan->dumps) {
        if (!dump->summary.objects)
            continue;
        markup(out, "<article class=\"finding\"><h3>Dump %zu: %s</h3><p>%s objects, %s</p>",
               (size_t)(dump - scan->dumps.items) + 1, dump->detail, units_count((double)dump->summary.objects).text,
               units_bytes((double)dump->summary.total_bytes).text);
        html_holders(out, &dump->summary.top);
        html_classes(out, &dump->summary.classes, SIZE_MAX);
        markup(out, "</article>\n");
    }
}

static void add_scan(Text *out, const Scan *scan, size_t number) {
    markup(out, "<section id=\"scan%zu\"><h2>", number);
    add_badge(out, scan->verdict);
    markup(out, " %s</h2>\n<p class=\"reason\">%s</p>\n<dl class=\"facts\">", scan->name, scan->reason);
    html_fact(out, "Target", scan->target_kind);
    html_fact(out, "Iterations", units_count((double)scan->iterations).text);
    html_fact(out, "Time", units_duration(scan->seconds).text);
    vector_each (kind, &scan->unmeasured)
        html_fact(out, "Not covered", *kind);
    markup(out, "</dl>\n");
    html_notices(out, &scan->warnings);
    html_findings(out, &scan->findings);
    if (scan->output && *scan->output)
        markup(out, "<details%s><summary>Last output</summary><pre>%s</pre></details>\n",
               scan->verdict == VERDICT_NOT_MEASURED ? " open" : "", scan->output);
    if (scan->samples.count) {
        markup(out, "<h3>Memory</h3><p class=\"quiet\">Numbered lines are dumps. Dots are samples taken right after a "
                    "collection.</p><div class=\"charts\">");
        add_metric_chart(out, scan, METRIC_HEAP, "Heap in use", 230);
        add_metric_chart(out, scan, METRIC_PSS, "PSS", 230);
        add_metric_chart(out, scan, METRIC_THREADS, "Threads", 160);
        add_metric_chart(out, scan, METRIC_FDS, "File descriptors", 160);
        markup(out, "</div>\n");
    }
    if (scan->dumps.count)
        add_dumps(out, scan);
    markup(out, "<p class=\"quiet\">Run it again: <code>%s</code></p></section>\n", scan->rerun);
}

void html_of_run(Text *out, const Run *run) {
    AUTO_FREE char *title = string_format("Run %" PRId64 ": %s", run->id, VERDICT_WORDS[run_verdict(run)]);
    html_begin(out, title);
    markup(out, "<header><h1>leaklab <span>%s</span></h1><p class=\"quiet\">started %s</p></header>\n", title,
           run->started_at);
    if (!run->finished)
        markup(out,
               "<p class=\"notice\">This run did not finish. Scenarios that are missing here were not measured.</p>\n");
    if (run->scans.count > 1) {
        markup(out, "<section><table class=\"overview\"><thead><tr><th>Verdict<th>Scenario<th>Why</thead>\n");
        vector_each (scan, &run->scans) {
            markup(out, "<tr><td>");
            add_badge(out, scan->verdict);
            markup(out, "<td><a href=\"#scan%zu\">%s</a><td>%s\n", (size_t)(scan - run->scans.items) + 1, scan->name,
                   scan->reason);
        }
        markup(out, "</table></section>\n");
    }
    vector_each (scan, &run->scans)
        add_scan(out, scan, (size_t)(scan - run->scans.items) + 1);
    html_end(out);
}
