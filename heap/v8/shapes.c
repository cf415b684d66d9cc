/* Plain objects are sorted into classes by their properties, with the same outcome as in Chrome DevTools: a list of
 * properties that is common enough becomes a class, and an object joins the longest such list that it has. */
#include "heap/v8/snapshot.h"

#include "base/json.h"

enum { LONGEST_NAME = 120, FEWEST_MEMBERS = 2, RAREST_SHARE = 1000 };

typedef VECTOR(uint32_t) Properties;

typedef struct {
    Node example;
    uint32_t members, first_seen, type;
    Properties properties;
} Shape;

typedef VECTOR(Shape) Shapes;

/* A key that may be a user's data is no part of a class. */
static bool is_property(const Graph *graph, Node node, Edge edge, uint32_t proto) {
    return edge_kind(graph, edge) == EDGE_FIELD && edge_name(graph, edge) != proto &&
           (!graph_is_key(graph, node, edge) || (graph->name_trust[edge_name(graph, edge)] & NAME_IN_CODE));
}

static void spell_property(Text *out, const char *name) {
    if (!strpbrk(name, ",'\"{}")) {
        text_add(out, name);
        return;
    }
    AUTO_JSON json_t *quoted = json_text(name);
    json_write(out, quoted, false);
}

/* Lists the properties that fit into a name. */
static char *spell_shape(const Graph *graph, Node node, Properties *listed) {
    uint32_t proto = names_find(&graph->names, "__proto__");
    Text name = {0};
    text_add_char(&name, '{');
    graph_each_edge (edge, graph, node) {
        if (!is_property(graph, node, edge, proto))
            continue;
        AUTO_TEXT Text property = {0};
        AUTO_FREE char *shown = graph_edge_text(graph, node, edge);
        spell_property(&property, shown);
        if (name.length > 1 && name.length + property.length > LONGEST_NAME)
            break;
        text_addf(&name, "%s%s", name.length > 1 ? ", " : "", text_string(&property));
        vector_push(listed, edge_name(graph, edge));
    }
    text_add_char(&name, '}');
    return text_take(&name);
}

char *shapes_describe(const Graph *graph, Node node) {
    Properties listed = {0};
    char *name = spell_shape(graph, node, &listed);
    vector_free(&listed);
    return name;
}

/* Objects with the same properties in the same order are looked at once. */
static uint64_t layout_key(const Graph *graph, Node node, uint32_t proto) {
    uint64_t key = 0;
    graph_each_edge (edge, graph, node)
        if (is_property(graph, node, edge, proto))
            key = hash_integer(key + edge_name(graph, edge) + 1);
    return key;
}

static int most_members_first(const void *first, const void *second) {
    const Shape *a = first, *b = second;
    return a->members != b->members ? COMPARE(b->members, a->members) : COMPARE(a->first_seen, b->first_seen);
}

static Shapes common_shapes(Graph *graph, const Shapes *layouts, uint64_t object_count) {
    CLEANUP(names_free) Names names = {0};
    Shapes all = {0}, common = {0};
    vector_each (layout, layouts) {
        Shape shape = {.first_seen = (uint32_t)all.count};
        AUTO_FREE char *name = spell_shape(graph, layout->example, &shape.properties);
        uint32_t index = names_intern(&names, name);
        if (index >= all.count)
            vector_push(&all, shape);
        else
            vector_free(&shape.properties);
        all.items[index].members += layout->members;
    }
    vector_sort(&all, most_members_first);
    vector_each (shape, &all) {
        if (!shape->properties.count || shape->members < FEWEST_MEMBERS ||
            (uint64_t)shape->members * RAREST_SHARE < object_count) {
            vector_free(&shape->properties);
            continue;
        }
        shape->type =
            graph_add_type(graph, "Object", names_text(&names, shape->first_seen), NULL, TYPE_PLAIN | TYPE_GENERIC);
        vector_push(&common, *shape);
    }
    vector_free(&all);
    return common;
}

/* `owner_of` is scratch space, by name. */
static uint32_t best_type(const Graph *graph, Node node, const Shapes *common, Node *owner_of) {
    graph_each_edge (edge, graph, node)
        if (edge_kind(graph, edge) == EDGE_FIELD)
            owner_of[edge_name(graph, edge)] = node + 1;
    uint32_t type = graph->type[node];
    size_t longest = 0;
    vector_each (shape, common) {
        size_t matched = 0;
        while (matched < shape->properties.count && owner_of[shape->properties.items[matched]] == node + 1)
            matched++;
        if (matched == shape->properties.count && matched > longest) {
            longest = matched;
            type = shape->type;
        }
    }
    return type;
}

void shapes_classify(Graph *graph) {
    uint32_t proto = names_find(&graph->names, "__proto__");
    CLEANUP(intmap_free) IntMap layout_by_key = {0};
    Shapes layouts = {0};
    VECTOR(Node) objects = {0};
    VECTOR(uint32_t) layout_of = {0};
    for (Node node = 0; node < graph->node_count; node++) {
        if (!graph_is(graph, node, TYPE_PLAIN))
            continue;
        uint32_t *layout = intmap_slot(&layout_by_key, layout_key(graph, node, proto));
        if (*layout >= layouts.count) {
            *layout = (uint32_t)layouts.count;
            vector_push(&layouts, (Shape){.example = node});
        }
        layouts.items[*layout].members++;
        vector_push(&objects, node);
        vector_push(&layout_of, *layout);
    }
    Shapes common = common_shapes(graph, &layouts, objects.count);
    AUTO_PAGES Node *owner_of = pages_new(graph->names.texts.count, sizeof *owner_of);
    vector_each (layout, &layouts)
        layout->type = best_type(graph, layout->example, &common, owner_of);
    for (size_t i = 0; i < objects.count; i++)
        graph->type[objects.items[i]] = layouts.items[layout_of.items[i]].type;
    vector_each (shape, &common)
        vector_free(&shape->properties);
    vector_free(&common);
    vector_free(&layouts);
    vector_free(&objects);
    vector_free(&layout_of);
}
