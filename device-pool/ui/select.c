#include "device-pool/ui/select.h"

#include "base/pattern.h"

#include <math.h>

enum { MOST_CSS = 31, LONG_TEXT = 200 };

typedef struct {
    const View *view;
    const Gaze *gaze;
    bool off_screen_too;
} Search;

void gaze_add(Gaze *gaze, const json_t *selector) {
    const char *key;
    size_t index;
    json_t *part;
    if (gaze->css.count < MOST_CSS)
        strings_add_once(&gaze->css, json_get_text(selector, "css"));
    json_object_foreach ((json_t *)selector, key, part)
        gaze_add(gaze, part);
    json_array_foreach (selector, index, part)
        gaze_add(gaze, part);
}

static bool has_states(const Element *element, const json_t *selector) {
    static const char *const states[] = {"enabled", "checked", "focused", "selected"};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        const json_t *wanted = json_object_get(selector, states[i]);
        if (wanted && json_is_true(wanted) != (bool)(element->flags & ((uint32_t)ELEMENT_ENABLED << i)))
            return false;
    }
    return true;
}

static bool has_shape(const Element *element, const json_t *selector) {
    double width = element->box.right - element->box.left, height = element->box.bottom - element->box.top;
    double tolerance = fmax(0, json_get_number(selector, "tolerance"));
    const char *traits = json_get_text(selector, "traits");
    size_t letters = element->text ? strlen(element->text) : 0;
    if (traits && ((strstr(traits, "text") && !letters) || (strstr(traits, "long-text") && letters <= LONG_TEXT) ||
                   (strstr(traits, "square") && fabs(width - height) > 0.03 * height)))
        return false;
    return !(fabs(width - json_get_number(selector, "width")) > tolerance) &&
           !(fabs(height - json_get_number(selector, "height")) > tolerance);
}

static uint32_t css_bit(const Gaze *gaze, const char *css) {
    for (size_t i = 0; i < gaze->css.count; i++)
        if (string_equal(gaze->css.items[i], css))
            return 1U << i;
    return 0;
}

static Pattern *pattern_of(const json_t *selector, const char *key) {
    return json_get_text(selector, key) ? pattern_new(json_get_text(selector, key)) : NULL;
}

/* A container repeats the text of what it holds, so of nested matches of a text only the innermost counts. */
static void match_alone(const Search *search, const json_t *selector, Elements *found) {
    CLEANUP(pattern_free_at) Pattern *text = pattern_of(selector, "text"), *id = pattern_of(selector, "id");
    const char *css = json_get_text(selector, "css");
    uint32_t bit = css_bit(search->gaze, css);
    for (size_t i = 0; i < search->view->elements.count; i++) {
        const Element *element = &search->view->elements.items[i];
        if (((element->flags & ELEMENT_OFF_SCREEN) && !search->off_screen_too) || (css && !(element->css & bit)) ||
            (id && !pattern_matches(id, element->id) && !pattern_matches(id, string_after(element->id, ":id/"))) ||
            (text && !pattern_matches(text, element->text) && !pattern_matches(text, element->description) &&
             !pattern_matches(text, element->hint)) ||
            !has_states(element, selector) || !has_shape(element, selector))
            continue;
        while (text && found->count && view_is_inside(search->view, i, *vector_last(found)))
            found->count--;
        vector_push(found, i);
    }
}

static bool is_related(const View *view, const char *relation, size_t element, size_t anchor) {
    Box own = view->elements.items[element].box, other = view->elements.items[anchor].box;
    if (string_equal(relation, "below"))
        return own.top > other.top;
    if (string_equal(relation, "above"))
        return own.top < other.top;
    if (string_equal(relation, "leftOf"))
        return own.left < other.left;
    if (string_equal(relation, "rightOf"))
        return own.left > other.left;
    if (string_equal(relation, "containsChild"))
        return view->elements.items[anchor].parent == element;
    return string_equal(relation, "childOf") ? view_is_inside(view, element, anchor)
                                             : view_is_inside(view, anchor, element);
}

static double distance(Box a, Box b) {
    return hypot(a.left + a.right - b.left - b.right, a.top + a.bottom - b.top - b.bottom);
}

typedef struct {
    size_t element;
    double first, second; /* the lowest comes first */
} Ranked;

static int by_rank(const void *one, const void *other) {
    const Ranked *a = one, *b = other;
    if (a->first != b->first)
        return COMPARE(a->first, b->first);
    return a->second != b->second ? COMPARE(a->second, b->second) : COMPARE(a->element, b->element);
}

static void match(const Search *search, const json_t *selector, Elements *found);

/* Keeps those that stand so to some anchor, and adds how far the nearest is. */
static void keep_related(const Search *search, const char *relation, const json_t *anchor_selector, Elements *found,
                         double *distances) {
    const Element *all = search->view->elements.items;
    Elements anchors = {0};
    size_t kept = 0;
    match(search, anchor_selector, &anchors);
    vector_each (element, found) {
        double nearest = INFINITY;
        vector_each (anchor, &anchors)
            if (is_related(search->view, relation, *element, *anchor))
                nearest = MIN(nearest, distance(all[*element].box, all[*anchor].box));
        distances[*element] += string_equal(relation, "childOf") ? 0 : nearest;
        if (isfinite(nearest))
            found->items[kept++] = *element;
    }
    found->count = kept;
    vector_free(&anchors);
}

static bool takes_taps(const View *view, size_t element) {
    const Element *self = &view->elements.items[element];
    return (self->flags & ELEMENT_CLICKABLE) ||
           (self->parent != NO_ELEMENT && (view->elements.items[self->parent].flags & ELEMENT_CLICKABLE));
}

/* `index` counts from the top of the screen. Without it, the nearest to an anchor comes first, then what takes taps. */
static void rank(const View *view, const json_t *index, const double *distances, Elements *found) {
    VECTOR(Ranked) ranked = {0};
    vector_each (element, found) {
        Box box = view->elements.items[*element].box;
        vector_push(&ranked, index ? (Ranked){*element, box.top, box.left}
                                   : (Ranked){*element, distances[*element], !takes_taps(view, *element)});
    }
    vector_sort(&ranked, by_rank);
    json_int_t wanted = json_integer_value(index) + (json_integer_value(index) < 0 ? (json_int_t)ranked.count : 0);
    found->count = 0;
    vector_each (entry, &ranked)
        if (!index || entry - ranked.items == wanted)
            vector_push(found, entry->element);
    vector_free(&ranked);
}

static void match(const Search *search, const json_t *selector, Elements *found) {
    AUTO_FREE double *distances = memory_zeroed(search->view->elements.count, sizeof *distances);
    const char *key;
    size_t index;
    json_t *part, *descendant;
    match_alone(search, selector, found);
    json_object_foreach ((json_t *)selector, key, part) {
        if (json_is_object(part))
            keep_related(search, key, part, found, distances);
        json_array_foreach (part, index, descendant)
            keep_related(search, key, descendant, found, distances);
    }
    rank(search->view, json_object_get(selector, "index"), distances, found);
}

size_t select_element(const View *view, const Gaze *gaze, const json_t *selector, bool off_screen_too) {
    Elements found = {0};
    match(&(Search){view, gaze, false}, selector, &found);
    if (!found.count && off_screen_too)
        match(&(Search){view, gaze, true}, selector, &found);
    size_t best = found.count ? found.items[0] : NO_ELEMENT;
    vector_free(&found);
    return best;
}

static bool could_be_row(const Element *element) {
    return element->parent != NO_ELEMENT && !(element->flags & (ELEMENT_OFF_SCREEN | ELEMENT_FOREIGN));
}

/* Weighed by area too, or a toolbar's many buttons would beat a list of a few large cards. */
static void guess_rows(const View *view, Elements *rows) {
    const Element *all = view->elements.items;
    AUTO_FREE double *counts = memory_zeroed(view->elements.count, sizeof *counts);
    AUTO_FREE double *areas = memory_zeroed(view->elements.count, sizeof *areas);
    AUTO_FREE size_t *previous = memory_zeroed(view->elements.count, sizeof *previous);
    size_t list = NO_ELEMENT;
    for (size_t i = 0; i < view->elements.count; i++) {
        if (!could_be_row(&all[i]))
            continue;
        size_t parent = all[i].parent;
        if (previous[parent] && string_equal(all[previous[parent]].class_name, all[i].class_name)) {
            counts[parent]++;
            areas[parent] += (all[i].box.right - all[i].box.left) * (all[i].box.bottom - all[i].box.top);
            list = list == NO_ELEMENT || counts[parent] * areas[parent] > counts[list] * areas[list] ? parent : list;
        }
        previous[parent] = i;
    }
    for (size_t i = 0; i < view->elements.count; i++)
        if (could_be_row(&all[i]) && (list == NO_ELEMENT ? all[i].text != NULL : all[i].parent == list))
            vector_push(rows, i);
}

Box select_rows(const View *view, const Gaze *gaze, const json_t *selector, RowKeys *keys) {
    Elements rows = {0};
    if (selector)
        match(&(Search){view, gaze, false}, selector, &rows);
    else
        guess_rows(view, &rows);
    Box area = rows.count ? view->elements.items[rows.items[0]].box : (Box){0};
    vector_each (row, &rows) {
        Box box = view->elements.items[*row].box;
        area = (Box){MIN(area.left, box.left), MIN(area.top, box.top), MAX(area.right, box.right),
                     MAX(area.bottom, box.bottom)};
        uint64_t key = 0;
        for (size_t i = *row; i < view->elements.count && (i == *row || view_is_inside(view, i, *row)); i++)
            key =
                view_hash_text(view_hash_text(key, view->elements.items[i].text), view->elements.items[i].description);
        if (key)
            vector_push(keys, key);
    }
    vector_free(&rows);
    return area;
}

char *selector_spell(const json_t *selector) {
    const json_t *text = json_object_get(selector, "text");
    return json_spell(text && json_object_size(selector) == 1 ? text : selector);
}
