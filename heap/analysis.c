#include "heap/analysis.h"

#include "base/parallel.h"
#include "heap/graph/route.h"
#include "heap/graph/summarise.h"
#include "heap/growth/growth.h"
#include "heap/input/load.h"
#include "heap/rules/android.h"

enum {
    BRIEF_CLASSES = 10,
    BRIEF_CANDIDATES = 40,
    BRIEF_HOLDERS = 3
};

typedef struct {
    Graph *graph;
    const AnalysisOptions *options;
    Dominators tree;
    Walk walk;
    HeapSummary summary;
    Node *top_nodes;
} Study;

static void study_part(void *context, size_t part) {
    Study *study = context;
    if (part == 0) {
        dominators_measure(study->graph, &study->tree);
        study->summary = summarise_heap(study->graph, &study->tree, study->options->top_count, study->top_nodes);
    } else {
        study->walk = walk_graph(study->graph, (Without){0});
    }
}

static bool is_below_another(const HeapSummary *summary, const ObjectRow *row) {
    vector_each (other, &summary->top)
        if (string_equal(other->id, row->dominator))
            return true;
    return false;
}

static void trace(Walk *walk, Node node, ObjectRow *row) {
    row->reachable = walk_reaches(walk, node);
    if (row->reachable)
        row->path = route_path_to(walk, walk_visit_of(walk, node));
}

typedef struct {
    uint64_t retained;
    Edge edge;
} Outgoing;

static int most_retained_first(const void *first, const void *second) {
    const Outgoing *a = first, *b = second;
    return a->retained != b->retained ? COMPARE(b->retained, a->retained) : COMPARE(a->edge, b->edge);
}

static void list_references(const Study *study, Node node, Analysis *out) {
    const Graph *graph = study->graph;
    VECTOR(Outgoing) all = {0};
    graph_each_edge (edge, graph, node) {
        uint32_t place = study->tree.place_of[graph->target[edge]];
        if (graph->target[edge] != ROOT)
            vector_push(&all, (Outgoing){place ? study->tree.retained[place] : 0, edge});
    }
    vector_sort(&all, most_retained_first);
    for (size_t i = 0; i < MIN(all.count, study->options->top_count); i++) {
        Edge edge = all.items[i].edge;
        vector_push(&out->references, (Reference){graph_edge_text(graph, edge),
                                                  summarise_object(graph, &study->tree, graph->target[edge]),
                                                  edge_kind(graph, edge) == EDGE_WEAK});
    }
    vector_free(&all);
}

static void size_crowded_classes(Analysis *analysis) {
    vector_each (finding, &analysis->findings)
        vector_each (row, &analysis->summary.classes)
            if (string_equal(finding->rule, "instance_count") && string_equal(row->name, finding->class_name))
                finding->retained_bytes = (double)row->retained_bytes;
    findings_sort(&analysis->findings);
}

static void take_description(Graph *graph, const char *prefix, Analysis *analysis) {
    analysis->format = graph_format_name(graph);
    analysis->size_model = graph->size_model;
    vector_each (warning, &graph->warnings)
        strings_addf(&analysis->warnings, "%s%s%s", prefix, *prefix ? ": " : "", *warning);
}

static void settle(Graph *graph) {
    graph_settle(graph);
    bitmaps_mark_artifacts(graph);
}

Error *analysis_of_dump(const char *path, const AnalysisOptions *options, Analysis *out) {
    AUTO_GRAPH Graph *graph = NULL;
    strings_add(&out->files, path);
    TRY(dump_load(path, options->reading, &graph));
    Node object = options->object_id ? graph_find_id(graph, options->object_id) : NONE;
    if (options->object_id && object == NONE)
        return error_new(ERROR_INPUT, "%s: no object has the id %s; ids look like %s", path, options->object_id,
                         graph->hprof ? "0xb0f83300" : "@25341");
    settle(graph);
    AUTO_FREE Node *top_nodes = memory_zeroed(options->top_count, sizeof *top_nodes);
    Study study = {graph, options, dominators_find(graph), .top_nodes = top_nodes};
    parallel_for(2, study_part, &study);
    out->summary = study.summary;
    vector_each (row, &out->summary.top)
        if (!is_below_another(&out->summary, row))
            trace(&study.walk, top_nodes[row - out->summary.top.items], row);
    if (options->wants_tree)
        summarise_tree(graph, &study.tree, &out->summary);
    if (object != NONE) {
        out->object = summarise_object(graph, &study.tree, object);
        trace(&study.walk, object, &out->object);
        list_references(&study, object, out);
    }
    rules_apply(graph, &study.walk, &study.tree, &options->rules, &out->findings);
    size_crowded_classes(out);
    take_description(graph, "", out);
    dominators_free(&study.tree);
    walk_free(&study.walk);
    return NULL;
}

/* Of a chain of holders that all retain about the same, the last one says most. */
static bool only_passes_on(const HeapSummary *summary, const ObjectRow *row) {
    vector_each (other, &summary->top)
        if (string_equal(other->dominator, row->id) && other->retained_bytes > row->retained_bytes / 10 * 9 &&
            !string_equal(other->class_name, row->class_name))
            return true;
    return false;
}

HeapSummary analysis_in_brief(Graph *graph, Walk *walk) {
    Node nodes[BRIEF_CANDIDATES];
    settle(graph);
    CLEANUP(dominators_free) Dominators tree = dominators_compute(graph);
    HeapSummary summary = summarise_heap(graph, &tree, BRIEF_CANDIDATES, nodes);
    ObjectRows kept = {0};
    vector_each (row, &summary.top) {
        Node node = nodes[row - summary.top.items];
        bool is_new = kept.count < BRIEF_HOLDERS && !only_passes_on(&summary, row);
        vector_each (earlier, &kept)
            is_new = is_new && !string_equal(earlier->class_name, row->class_name) &&
                     !string_equal(earlier->id, row->dominator);
        if (is_new) {
            vector_push(&kept, summarise_object(graph, &tree, node));
            trace(walk, node, vector_last(&kept));
        }
    }
    vector_each (row, &summary.top)
        object_row_free(row);
    vector_free(&summary.top);
    summary.top = kept;
    while (summary.classes.count > BRIEF_CLASSES)
        free(summary.classes.items[--summary.classes.count].name);
    return summary;
}

static ClassChange *change_named(Analysis *analysis, Names *names, const char *name) {
    uint32_t index = names_intern(names, name);
    if (index >= analysis->changes.count)
        vector_push(&analysis->changes, (ClassChange){.name = string_copy(name)});
    return &analysis->changes.items[index];
}

static int largest_gain_first(const void *first, const void *second) {
    const ClassChange *a = first, *b = second;
    int order = COMPARE(b->bytes_after - b->bytes_before, a->bytes_after - a->bytes_before);
    return order ? order : strcmp(a->name, b->name);
}

static void compare_classes(const ClassRows *before, const ClassRows *after, Analysis *analysis) {
    CLEANUP(names_free) Names names = {0};
    vector_each (row, before) {
        ClassChange *change = change_named(analysis, &names, row->name);
        change->count_before = row->count;
        change->bytes_before = row->shallow_bytes;
    }
    vector_each (row, after) {
        ClassChange *change = change_named(analysis, &names, row->name);
        change->count_after = row->count;
        change->bytes_after = row->shallow_bytes;
    }
    size_t kept = 0;
    vector_each (change, &analysis->changes) {
        if (change->count_after != change->count_before || change->bytes_after != change->bytes_before)
            analysis->changes.items[kept++] = *change;
        else
            free(change->name);
    }
    analysis->changes.count = kept;
    vector_sort(&analysis->changes, largest_gain_first);
}

static void judge_series(Series *series, bool iterations_unknown, Analysis *analysis) {
    size_t count = series->censuses.count;
    if (count < 3) {
        strings_add(&analysis->warnings,
                    "two dumps cannot tell a leak from warm-up, so growth was not judged; give three or more");
        return;
    }
    GrowthOptions options = {.iterations_unknown = iterations_unknown};
    for (size_t census = count - MIN(count, TREND_MOST_POINTS); census < count; census++)
        options.evidence.census[options.evidence.count++] = census;
    growth_judge(series, &options, &analysis->findings);
}

Error *analysis_of_series(const Strings *paths, const double *iterations, const AnalysisOptions *options,
                          Analysis *out) {
    CLEANUP(series_free) Series series = {0};
    CLEANUP(class_rows_free) ClassRows first_classes = {0};
    for (size_t i = 0; i < paths->count; i++) {
        Graph *graph = NULL;
        series_release(&series);
        strings_add(&out->files, paths->items[i]);
        TRY(dump_load(paths->items[i], options->reading, &graph));
        series_add(&series, graph, iterations ? iterations[i] : (double)i + 1, 0);
        if (i && !string_equal(out->format, graph_format_name(graph)))
            return error_new(ERROR_INPUT, "%s: its format is %s, but that of %s is %s", paths->items[i],
                             graph_format_name(graph), paths->items[0], out->format);
        take_description(graph, paths->items[i], out);
        if (i == 0) {
            settle(graph);
            first_classes = summarise_classes(graph);
        }
    }
    judge_series(&series, !iterations, out);
    settle(series.graph);
    CLEANUP(dominators_free) Dominators tree = dominators_compute(series.graph);
    out->summary = summarise_heap(series.graph, &tree, options->top_count, NULL);
    if (options->wants_tree)
        summarise_tree(series.graph, &tree, &out->summary);
    compare_classes(&first_classes, &out->summary.classes, out);
    return NULL;
}
