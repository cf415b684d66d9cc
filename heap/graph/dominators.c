#include "heap/graph/dominators.h"

#include "heap/graph/bits.h"

/* A reference from a later place to an earlier one, in a list for its target. Entry 0 ends a list. */
typedef struct {
    uint32_t from, next;
} BackEdge;

typedef struct {
    uint32_t place;
    Edge next, end;
} Frame;

/* The link-eval forest: `best` is the place of least semidominator between this one and `ancestor`. */
typedef struct {
    uint32_t ancestor, best, best_semi;
} Tree;

typedef struct {
    const Graph *graph;
    Dominators result; /* `dominator` starts as the depth-first parent */
    uint32_t *semi;
    uint32_t *list; /* a place's back edges; once it is done, the next place in its bucket */
    BackEdge *back_edges;
    uint32_t back_edge_count;
    Frame *frames;
    Tree *forest;
    VECTOR(uint32_t) trail;
} Solver;

static inline uint32_t add_place(Solver *solver, Node node, uint32_t parent) {
    uint32_t place = solver->result.count++;
    solver->result.place_of[node] = place;
    solver->result.node[place] = node;
    solver->result.dominator[place] = solver->semi[place] = parent;
    return place;
}

/* A reference from an earlier place settles at once, so only those from later ones are stored. */
static inline void add_reference(Solver *solver, uint32_t from, uint32_t to) {
    if (from < to) {
        solver->semi[to] = MIN(solver->semi[to], from);
    } else if (from > to && solver->semi[to]) {
        solver->back_edges[++solver->back_edge_count] = (BackEdge){from, solver->list[to]};
        solver->list[to] = solver->back_edge_count;
    }
}

static void search_from(Solver *solver, Node start) {
    const Graph *graph = solver->graph;
    const uint32_t *place_of = solver->result.place_of;
    size_t depth = 0;
    Frame top = {add_place(solver, start, 0), graph->first_edge[start], graph->first_edge[start + 1]};
    for (;;) {
        if (top.next == top.end) {
            if (!depth)
                return;
            top = solver->frames[--depth];
            continue;
        }
        Edge edge = top.next++;
        Node target = graph->target[edge];
        if (graph->label[edge] & LABEL_DISOWNS || target == ROOT)
            continue;
        if (place_of[target]) {
            add_reference(solver, top.place, place_of[target]);
            continue;
        }
        if (top.next != top.end)
            solver->frames[depth++] = top;
        top = (Frame){add_place(solver, target, top.place), graph->first_edge[target], graph->first_edge[target + 1]};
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
        if (forest[top].best_semi < forest[below].best_semi)
            forest[below] = forest[top];
        else
            forest[below].ancestor = forest[top].ancestor;
        top = below;
    }
    return &forest[place];
}

static void find_dominators(Solver *solver) {
    uint32_t count = solver->result.count, *dominator = solver->result.dominator, *semi = solver->semi;
    AUTO_PAGES uint32_t *bucket = pages_new(count, sizeof *bucket);
    for (uint32_t place = count; place-- > 0;) {
        for (uint32_t waiting = bucket[place]; waiting; waiting = solver->list[waiting]) {
            const Tree *lowest = evaluate(solver, waiting, place);
            dominator[waiting] = lowest->best_semi < place ? lowest->best : place;
        }
        for (uint32_t at = solver->list[place]; at && semi[place]; at = solver->back_edges[at].next) {
            uint32_t candidate = evaluate(solver, solver->back_edges[at].from, place)->best_semi;
            semi[place] = MIN(semi[place], candidate);
        }
        solver->forest[place] = (Tree){dominator[place], place, semi[place]};
        if (!semi[place]) {
            dominator[place] = 0;
        } else if (semi[place] != dominator[place]) {
            solver->list[place] = bucket[semi[place]];
            bucket[semi[place]] = place;
        }
    }
    for (uint32_t place = 1; place < count; place++)
        if (dominator[place] != semi[place])
            dominator[place] = dominator[dominator[place]];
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

Dominators dominators_compute(const Graph *graph) {
    size_t nodes = graph->node_count;
    Solver solver = {
        .graph = graph,
        .result = {.place_of = pages_new(nodes, sizeof(uint32_t)),
                   .node = pages_new(nodes, sizeof(Node)),
                   .dominator = pages_new(nodes, sizeof(uint32_t))},
        .semi = pages_new(nodes, sizeof(uint32_t)),
        .list = pages_new(nodes, sizeof(uint32_t)),
        .back_edges = pages_new((size_t)graph->edge_count + 1, sizeof(BackEdge)),
        .frames = pages_new(nodes, sizeof(Frame)),
    };
    search_from(&solver, ROOT);
    if (graph->format != FORMAT_HPROF && solver.result.count < nodes)
        adopt_unreached(&solver);
    pages_free(solver.frames);

    solver.forest = pages_new(solver.result.count, sizeof(Tree));
    find_dominators(&solver);
    pages_free(solver.forest);
    pages_free(solver.back_edges);
    pages_free(solver.list);
    pages_free(solver.semi);
    vector_free(&solver.trail);
    sum_sizes(graph, &solver.result);
    return solver.result;
}

void dominators_free(Dominators *tree) {
    pages_free(tree->place_of);
    pages_free(tree->node);
    pages_free(tree->dominator);
    pages_free(tree->retained);
    pages_free(tree->retained_native);
    *tree = (Dominators){0};
}
