/* Memory over the commits that the plans have scanned. */
#include "reports/chart.h"
#include "reports/dashboard/dashboard.h"
#include "reports/markup.h"

#include <math.h>

enum { VENUES_PER_PAGE = 8, USUAL_OF = 5, MOST_DOTS = 100, LISTED_MARKS = 5 };
/* A level must rise by this much over its usual one, and a leak's rate by the factor. */
static const double LEVEL_SHARE = 0.15, LEVEL_BYTES = 512 << 10, RATE_FACTOR = 1.5;

typedef struct {
    const json_t *points;
    size_t first, end;
} Series;

static const json_t *point_at(const Series *series, size_t index) {
    return json_array_get(series->points, index);
}

static int ascending(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static bool is_above(const char *key, double value, double usual) {
    return string_equal(key, "leak_rate") ? value > RATE_FACTOR * usual
                                          : value > usual + MAX(LEVEL_BYTES, LEVEL_SHARE * usual);
}

/* Against the median of the last few, and against the last alone, so that a step is marked once. */
static bool has_regressed(const Series *series, size_t index, const char *key, const json_t **last) {
    double earlier[USUAL_OF], value = json_get_number(point_at(series, index), key);
    size_t count = 0;
    for (size_t i = index; i-- > series->first && count < USUAL_OF;) {
        earlier[count] = json_get_number(point_at(series, i), key);
        *last = count ? *last : point_at(series, i);
        count += isnan(earlier[count]) ? 0 : 1;
    }
    if (!count || !is_above(key, value, earlier[0]))
        return false;
    qsort(earlier, count, sizeof *earlier, ascending);
    return string_equal(key, "leak_rate") || is_above(key, value, earlier[count / 2]);
}

static void add_chart(const Page *page, const Series *series, const char *key, const char *title) {
    Chart chart = {title,        "commit",      UNIT_BYTES,
                   .width = 520, .height = 190, .x_end = (double)(series->end - series->first - 1),
                   .y_end = 1024};
    AUTO_STRINGS Strings labels = {0}, regressions = {0};
    for (size_t i = series->first; i < series->end; i++) {
        const json_t *point = point_at(series, i), *last = NULL;
        double x = (double)(i - series->first), value = json_get_number(point, key);
        if (isnan(value))
            continue;
        strings_addf(&labels, "%.7s, %.10s", json_view_text(point, "commit"),
                     units_moment(json_get_number(point, "at")).text);
        const char *label = *vector_last(&labels);
        strings_addf(&labels, "%.7s", json_view_text(point, "commit"));
        vector_push(&chart.points,
                    (ChartPoint){x, value, series->end - series->first <= MOST_DOTS, label, *vector_last(&labels)});
        if (!has_regressed(series, i, key, &last))
            continue;
        vector_push(&chart.marks, (ChartMark){x, "▲", label, true});
        Text line = {0};
        markup(&line, "<li><a class=\"row\" href=\"/compare?before=%lld&amp;after=%lld\">%s</a>: from %s to %s",
               (long long)json_get_integer(last, "run"), (long long)json_get_integer(point, "run"), label,
               units_bytes(json_get_number(last, key)).text, units_bytes(value).text);
        vector_push(&regressions, text_take(&line));
    }
    markup(page->out, "<div>");
    chart_draw(page->out, &chart);
    markup(page->out, "<ul class=\"regressions\">");
    for (size_t i = 0; i < MIN(regressions.count, LISTED_MARKS); i++)
        text_add(page->out, regressions.items[regressions.count - 1 - i]);
    markup(page->out, "</ul></div>");
}

static bool has_same_venue(const json_t *a, const json_t *b) {
    for (const char *const *key = WORDS("plan", "scenario", "device"); *key; key++)
        if (!json_equal(json_object_get(a, *key), json_object_get(b, *key)))
            return false;
    return true;
}

static void add_venue(const Page *page, const Series *series) {
    const json_t *first = point_at(series, series->first);
    bool has_heap = false;
    for (size_t i = series->first; i < series->end; i++)
        has_heap |= !isnan(json_get_number(point_at(series, i), "heap"));
    markup(page->out, "<section><h2>%s <small>%s%s%s · %zu runs</small></h2><div class=\"charts\">",
           json_view_text(first, "scenario"), json_view_text(first, "plan"),
           *json_view_text(first, "device") ? " · " : "", json_view_text(first, "device"), series->end - series->first);
    add_chart(page, series, has_heap ? "heap" : "pss", has_heap ? "Heap at the start" : "PSS at the start");
    add_chart(page, series, "leak_rate", "Leaked per iteration");
    markup(page->out, "</div></section>\n");
}

void dashboard_trends(const Page *page, const json_t *points, int64_t days, size_t first) {
    static const int spans[] = {30, 90, 365};
    size_t venue = 0;
    page_begin(page, "Trends", false);
    markup(page->out, "<header><h1>Trends <span>▲ marks a regression</span></h1><div class=\"tabs\">");
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        markup(page->out, "<a href=\"/trends?days=%d\"%s>%d days</a>", spans[i],
               spans[i] == days ? " aria-current=page" : "", spans[i]);
    markup(page->out, "</div></header>");
    for (Series series = {points}; series.end < json_array_size(points); series.first = series.end, venue++) {
        while (series.end < json_array_size(points) &&
               has_same_venue(point_at(&series, series.first), point_at(&series, series.end)))
            series.end++;
        if (venue >= first && venue < first + VENUES_PER_PAGE)
            add_venue(page, &series);
    }
    if (!venue)
        markup(page->out, "<section><p>No daily plan has run in this time.</p></section>");
    if (venue > first + VENUES_PER_PAGE)
        markup(page->out, "<p><a class=\"row\" href=\"/trends?days=%lld&amp;from=%zu\">%zu more scenarios</a></p>",
               (long long)days, first + VENUES_PER_PAGE, venue - first - VENUES_PER_PAGE);
    page_end(page);
}
