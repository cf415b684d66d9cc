#include "heap/graph/dominators.h"

enum {
    LOOK_AHEAD = 24,
    MOST_PREFETCHED_EDGES = 8
};

/* A reference from a later place to an earlier one. */
typedef struct {
    uint32_t from, to;
} BackEdge;

typedef struct {
    uint32_t place;
    Edge next, end;
} Frame;

/* The link-eval forest. A place's entry has other uses until the place is linked, which saves a fifth of the memory. */
typedef struct {
    uint32_t ancestor;
    union {
        uint32_t first_source; /* where its back edges start, once they are sorted */
        uint32_t best;         /* linked: the place of least semidominator between this one and `ancestor` */
    };
    uint32_t semi; /* linked: that of `best` */
} Tree;

/* A place whose dominator is known once its semidominator is reached. */
typedef struct {
    uint32_t semi, place;
} Waiting;

typedef struct {
    const Graph *graph;
    Dominators result; /* `dominator` starts as the depth-first parent */
    BackEdge *back_edges;
    uint32_t back_edge_count;
    Frame *frames;
    Tree *forest;
    VECTOR(uint32_t) trail;
    VECTOR(Waiting) waiting; /* a heap, highest semidominator first */
} Solver;

static inline uint32_t add_place(Solver *solver, Node node, uint32_t parent) {
    uint32_t place = solver->result.count++;
    solver->result.place_of[node] = place;
    solver->result.node[place] = node;
    solver->result.dominator[place] = parent;
    solver->forest[place] = (Tree){.ancestor = parent, .semi = parent};
    return place;
}

/* A reference from an earlier place settles at once, so only those from later ones are stored. */
static inline void add_reference(Solver *solver, uint32_t from, uint32_t to) {
    if (from > to)
        solver->back_edges[solver->back_edge_count++] = (BackEdge){from, to};
    else if (from < to)
        solver->forest[to].semi = MIN(solver->forest[to].semi, from);
}

static inline void prefetch_target(const Solver *solver, Edge edge) {
    Node target = solver->graph->target[edge];
    __builtin_prefetch(&solver->result.place_of[target]);
    __builtin_prefetch(&solver->graph->first_edge[target]);
}

/* The search spends its time waiting for memory, so it asks for all of an object's targets at once. */
static inline Frame enter(Solver *solver, Node node, uint32_t parent) {
    Frame frame = {add_place(solver, node, parent), solver->graph->first_edge[node],
                   solver->graph->first_edge[node + 1]};
    if (frame.next != frame.end)
        __builtin_prefetch(&solver->graph->label[frame.next]);
    for (Edge edge = frame.next; edge < frame.end && edge - frame.next < MOST_PREFETCHED_EDGES; edge++)
        prefetch_target(solver, edge);
    return frame;
}

static void search_from(Solver *solver, Node start) {
    const Graph *graph = solver->graph;
    const uint32_t *place_of = solver->result.place_of;
    size_t depth = 0;
    Frame top = enter(solver, start, 0);
    for (;;) {
        if (top.next == top.end) {
            if (!depth)
                return;
            top = solver->frames[--depth];
            continue;
        }
        Edge edge = top.next++;
        Node target = graph->target[edge];
        if (top.end - edge > MOST_PREFETCHED_EDGES) {
            prefetch_target(solver, edge + MOST_PREFETCHED_EDGES);
            __builtin_prefetch(&graph->target[graph->first_edge[graph->target[edge + 2]]]);
        }
        if (graph->label[edge] & LABEL_DISOWNS || target == ROOT)
            continue;
        if (place_of[target]) {
            add_reference(solver, top.place, place_of[target]);
            continue;
        }
        if (top.next != top.end)
            solver->frames[depth++] = top;
        top = enter(solver, target, top.place);
    }
}

/* First those that nothing owns, each with what it owns; then the members of unreachable cycles, one by one. */
static void adopt_unreached(Solver *solver) {
    const Graph *graph = solver->graph;
    const uint32_t *place_of = solver->result.place_of;
    AUTO_PAGES uint64_t *owned = bits_new(graph->node_count);
    for (Node node = 1; node < graph->node_count; node++)
        if (!place_of[node])
            graph_each_edge (edge, graph, node)
                if (!(graph->label[edge] & LABEL_DISOWNS) && graph->target[edge] != node)
                    bits_set(owned, graph->target[edge]);
    for (Node node = 1; node < graph->node_count; node++)
        if (!place_of[node] && !bits_get(owned, node))
            search_from(solver, node);

    uint32_t first_single = solver->result.count;
    for (Node node = 1; node < graph->node_count; node++)
        if (!place_of[node])
            add_place(solver, node, 0);
    for (uint32_t place = first_single; place < solver->result.count; place++)
        graph_each_edge (edge, graph, solver->result.node[place])
            if (!(graph->label[edge] & LABEL_DISOWNS))
                add_reference(solver, place, place_of[graph->target[edge]]);
}

/* Places above `done_above` are in the forest. */
static inline const Tree *evaluate(Solver *solver, uint32_t place, uint32_t done_above) {
    Tree *forest = solver->forest;
    uint32_t top = place;
    for (; forest[top].ancestor > done_above; top = forest[top].ancestor)
        vector_push(&solver->trail, top);
    while (solver->trail.count) {
        uint32_t below = solver->trail.items[--solver->trail.count];
        if (forest[top].semi < forest[below].semi)
            forest[below] = forest[top];
        else
            forest[below].ancestor = forest[top].ancestor;
        top = below;
    }
    return &forest[place];
}

/* Returns the back edges' sources, sorted by target. */
static uint32_t *sort_back_edges(Solver *solver) {
    Tree *forest = solver->forest;
    const BackEdge *edges = solver->back_edges, *end = edges + solver->back_edge_count;
    for (const BackEdge *edge = edges; edge < end; edge++)
        forest[edge->to].first_source += forest[edge->to].semi != 0; /* nothing can be earlier than the root */
    for (uint32_t place = 1; place <= solver->result.count; place++)
        forest[place].first_source += forest[place - 1].first_source;
    uint32_t *sources = pages_new(forest[solver->result.count].first_source, sizeof *sources);
    for (const BackEdge *edge = end; edge-- > edges;)
        if (forest[edge->to].semi)
            sources[--forest[edge->to].first_source] = edge->from;
    pages_free(solver->back_edges);
    return sources;
}

static void put_off(Solver *solver, Waiting added) {
    vector_push(&solver->waiting, added);
    Waiting *heap = solver->waiting.items;
    size_t at = solver->waiting.count - 1;
    for (; at && heap[(at - 1) / 2].semi < added.semi; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static uint32_t take_waiting(Solver *solver) {
    Waiting *heap = solver->waiting.items, last = heap[--solver->waiting.count];
    uint32_t place = heap[0].place;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < solver->waiting.count; at = child) {
        child += child + 1 < solver->waiting.count && heap[child + 1].semi > heap[child].semi;
        if (heap[child].semi <= last.semi)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return place;
}

static inline uint32_t find_semidominator(Solver *solver, uint32_t place, const uint32_t *sources, uint32_t end) {
    const Tree *forest = solver->forest;
    uint32_t semi = forest[place].semi;
    for (uint32_t at = end; at-- > forest[place].first_source && semi;) {
        if (at >= LOOK_AHEAD) {
            __builtin_prefetch(&forest[sources[at - LOOK_AHEAD]]);
            __builtin_prefetch(&forest[forest[sources[at - LOOK_AHEAD / 2]].ancestor]);
        }
        uint32_t candidate = evaluate(solver, sources[at], place)->semi;
        semi = MIN(semi, candidate);
    }
    return semi;
}

static void find_dominators(Solver *solver) {
    const uint32_t same_as = 1U << 31; /* marks a place that shares its dominator with the one given */
    uint32_t count = solver->result.count, *dominator = solver->result.dominator;
    AUTO_PAGES uint32_t *sources = sort_back_edges(solver);
    Tree *forest = solver->forest;
    for (uint32_t place = count, end = forest[count].first_source; place-- > 0;) {
        while (solver->waiting.count && solver->waiting.items[0].semi == place) {
            uint32_t waiting = take_waiting(solver);
            const Tree *lowest = evaluate(solver, waiting, place);
            dominator[waiting] = lowest->semi < place ? lowest->best | same_as : place;
        }
        uint32_t semi = find_semidominator(solver, place, sources, end);
        end = forest[place].first_source;
        forest[place].best = place;
        forest[place].semi = semi;
        if (!semi)
            dominator[place] = 0;
        else if (semi != dominator[place])
            put_off(solver, (Waiting){semi, place});
    }
    for (uint32_t place = 1; place < count; place++)
        if (dominator[place] & same_as)
            dominator[place] = dominator[dominator[place] & ~same_as];
}

/* An object's subtree in the dominator tree takes the positions from `start` up to `end`. */
typedef struct {
    uint32_t start, end;
} Span;

static Span *lay_out_subtrees(const Dominators *tree) {
    Span *spans = pages_new(tree->count, sizeof *spans);
    for (uint32_t place = tree->count; place-- > 1;)
        spans[tree->dominator[place]].end += ++spans[place].end;
    spans[0].end = 1;
    for (uint32_t place = 1; place < tree->count; place++) {
        uint32_t *next_free = &spans[tree->dominator[place]].end, size = spans[place].end;
        spans[place] = (Span){*next_free, *next_free + 1};
        *next_free += size;
    }
    return spans;
}

static void mark_outermost(const Graph *graph, Dominators *tree) {
    AUTO_PAGES Span *spans = lay_out_subtrees(tree);
    AUTO_PAGES uint32_t *place_at = pages_new(tree->count, sizeof *place_at);
    AUTO_PAGES uint32_t *covered_until = pages_new(graph->names.texts.count, sizeof *covered_until); /* by class */
    tree->is_outermost = bits_new(tree->count);
    for (uint32_t place = 0; place < tree->count; place++)
        place_at[spans[place].start] = place;
    for (uint32_t position = 0; position < tree->count; position++) {
        uint32_t place = place_at[position], class_name = graph_type(graph, tree->node[place])->class_name;
        if (position >= covered_until[class_name] && graph_counts(graph, tree->node[place])) {
            covered_until[class_name] = spans[place].end;
            bits_set(tree->is_outermost, place);
        }
    }
}

static void sum_sizes(const Graph *graph, Dominators *tree) {
    tree->retained = pages_new(tree->count, sizeof *tree->retained);
    for (uint32_t place = tree->count; place-- > 0;) {
        tree->retained[place] += graph_size(graph, tree->node[place]);
        if (place)
            tree->retained[tree->dominator[place]] += tree->retained[place];
    }
    if (!graph->native_size)
        return;
    tree->retained_native = pages_new(tree->count, sizeof *tree->retained_native);
    for (uint32_t place = tree->count; place-- > 1;) {
        tree->retained_native[place] += graph->native_size[tree->node[place]];
        tree->retained_native[tree->dominator[place]] += tree->retained_native[place];
    }
}

Dominators dominators_find(const Graph *graph) {
    size_t nodes = graph->node_count;
    Solver solver = {
        .graph = graph,
        .result = {.place_of = pages_new(nodes, sizeof(uint32_t)),
                   .node = pages_new(nodes, sizeof(Node)),
                   .dominator = pages_new(nodes, sizeof(uint32_t))},
        .forest = pages_new(nodes + 1, sizeof(Tree)),
        .back_edges = pages_new((size_t)graph->edge_count + 1, sizeof(BackEdge)),
        .frames = pages_new(nodes, sizeof(Frame)),
    };
    search_from(&solver, ROOT);
    if (graph->format != FORMAT_HPROF && solver.result.count < nodes)
        adopt_unreached(&solver);
    pages_free(solver.frames);
    find_dominators(&solver);
    pages_free(solver.forest);
    vector_free(&solver.waiting);
    vector_free(&solver.trail);
    return solver.result;
}

void dominators_measure(const Graph *graph, Dominators *tree) {
    mark_outermost(graph, tree);
    sum_sizes(graph, tree);
}

Dominators dominators_compute(const Graph *graph) {
    Dominators tree = dominators_find(graph);
    dominators_measure(graph, &tree);
    return tree;
}

void dominators_free(Dominators *tree) {
    pages_free(tree->place_of);
    pages_free(tree->node);
    pages_free(tree->dominator);
    pages_free(tree->is_outermost);
    pages_free(tree->retained);
    pages_free(tree->retained_native);
    *tree = (Dominators){0};
}
