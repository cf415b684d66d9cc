#include "heap/growth/siblings.h"

static bool refers_to(const Graph *graph, Node from, Node to) {
    graph_each_edge (edge, graph, from)
        if (graph->target[edge] == to)
            return true;
    return false;
}

/* The browser's references have no names, but a node lists its parent first of the elements that its sibling has too.
 */
static Node shared_element(const Graph *graph, Node node, Node sibling) {
    graph_each_edge (edge, graph, node) {
        Node target = graph->target[edge];
        if (target != node && target != sibling && graph_is(graph, target, TYPE_BROWSER) &&
            *graph_name(graph, target) == '<' && refers_to(graph, sibling, target))
            return target;
    }
    return ROOT;
}

Node siblings_parent(const Series *series, uint32_t group) {
    const Group *kind = &series->groups.items[group];
    if (!kind->in_chain || kind->named || !group_is_web_interface(kind))
        return ROOT;
    for (uint32_t index = series->grouped; index-- > 1;) {
        const Visit *visit = &series->walk.visits[index];
        if (series->group_of[index] == group)
            return shared_element(series->graph, visit->node, series->walk.visits[visit->holder].node);
    }
    return ROOT;
}

void siblings_reroute(Series *series, uint32_t group, Node parent, Route *route, size_t *link) {
    size_t end = route->count;
    while (end && series->group_of[route->items[end - 1].visit] != group)
        end--;
    if (!end || !walk_reaches(&series->walk, parent))
        return;
    Route direct = route_to(&series->walk, walk_visit_of(&series->walk, parent));
    *link = direct.count;
    vector_push(&direct, (Link){route->items[end - 1].visit, parent, route->items[end - 1].edge, 1, false});
    for (size_t i = end; i < route->count; i++)
        if (!series->groups.items[series->group_of[route->items[i].visit]].in_chain)
            vector_push(&direct, route->items[i]);
    route_free(route);
    *route = direct;
}
