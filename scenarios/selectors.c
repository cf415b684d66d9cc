/* Maestro's selectors and conditions, checked and kept as JSON under the same keys. */
#include "scenarios/reading.h"

#include <strings.h>

enum { LARGEST_NUMBER = 1000000 };

#define PATTERNS "text", "id", "css", "traits"
#define STATES "enabled", "checked", "focused", "selected"
#define NUMBERS "index", "width", "height", "tolerance"
#define RELATIONS "below", "above", "leftOf", "rightOf", "childOf", "containsChild"

const char *const SELECTOR_KEYS[] = {PATTERNS, STATES, NUMBERS, RELATIONS, "containsDescendants", NULL};

static bool spot_parse(const char *text, Spot *spot) {
    AUTO_STRINGS Strings parts = {0};
    strings_split(&parts, text, ", ");
    if (parts.count != 2 || string_ends(parts.items[0], "%") != string_ends(parts.items[1], "%"))
        return false;
    spot->is_share = string_ends(parts.items[0], "%");
    bool (*parse)(const char *, double *) = spot->is_share ? units_parse_ratio : units_parse_number;
    return spot->is_set = parse(parts.items[0], &spot->x) && parse(parts.items[1], &spot->y);
}

Error *read_spot(const Reading *reading, const Yaml *node, Spot *spot) {
    AUTO_FREE char *text = NULL;
    TRY(read_fixed(reading, node, &text));
    return !node || spot_parse(text, spot)
               ? NULL
               : yaml_error(node, "expected a point such as \"50%%,80%%\" or \"540,1900\", not \"%.80s\"", text);
}

static Error *read_pattern(const Reading *reading, const char *key, const Yaml *node, json_t *selector) {
    AUTO_FREE char *pattern = NULL;
    AUTO_STRINGS Strings traits = {0};
    TRY(read_template(reading, node, &pattern));
    if (string_equal(key, "css") && reading->scenario->target.platform != PLATFORM_WEB)
        return yaml_error(node, "\"css\" selects only on the web; use \"id\" or \"text\"");
    if (string_equal(key, "traits"))
        strings_split(&traits, pattern, " ");
    vector_each (trait, &traits)
        if (!string_among(*trait, WORDS("text", "long-text", "square")))
            return yaml_error(node, "unknown trait \"%.80s\" (valid: text, long-text, square)", *trait);
    json_put_text(selector, key, pattern);
    return NULL;
}

static Error *read_part(const Reading *reading, const char *key, const Yaml *node, json_t *selector) {
    if (string_among(key, WORDS(PATTERNS)))
        return read_pattern(reading, key, node, selector);
    bool flag = false;
    int64_t number = 0;
    AUTO_JSON json_t *value = NULL;
    if (string_among(key, WORDS(STATES))) {
        TRY(read_flag(reading, node, &flag));
        value = json_boolean(flag);
    } else if (string_among(key, WORDS(NUMBERS))) {
        TRY(read_integer(reading, node, -LARGEST_NUMBER, LARGEST_NUMBER, &number));
        value = json_integer(number);
    } else if (string_among(key, WORDS(RELATIONS))) {
        TRY(read_selector(reading, node, &value));
    } else {
        TRY(read_list(node, "selectors"));
        value = json_array();
        vector_each (entry, &node->entries) {
            AUTO_JSON json_t *descendant = NULL;
            TRY(read_selector(reading, entry->value, &descendant));
            json_array_append(value, descendant);
        }
    }
    json_object_set(selector, key, value);
    return NULL;
}

Error *read_selector_parts(const Reading *reading, const Yaml *node, json_t **out) {
    *out = json_object();
    if (node->kind != YAML_MAP)
        return read_pattern(reading, "text", node, *out);
    vector_each (entry, &node->entries)
        if (string_among(entry->key->text, SELECTOR_KEYS))
            TRY(read_part(reading, entry->key->text, entry->value, *out));
    if (!json_object_size(*out) && !yaml_get(node, "point"))
        return yaml_error(node, "a selector needs something to look for, such as \"text\" or \"id\"");
    return NULL;
}

Error *read_selector(const Reading *reading, const Yaml *node, json_t **out) {
    if (!node)
        return NULL;
    if (node->kind == YAML_MAP)
        TRY(read_keys_of_both(node, "a selector", SELECTOR_KEYS, WORDS("optional", "label")));
    return read_selector_parts(reading, node, out);
}

Error *read_sights(const Reading *reading, const Yaml *node, Condition *condition) {
    TRY(read_selector(reading, yaml_get(node, "visible"), &condition->visible));
    TRY(read_selector(reading, yaml_get(node, "notVisible"), &condition->not_visible));
    if ((condition->visible || condition->not_visible) && !target_has_screen(&reading->scenario->target))
        return yaml_error(node, "a %s target has no screen to look at", reading->scenario->target.kind);
    return NULL;
}

Error *read_condition(const Reading *reading, const Yaml *node, Condition *condition) {
    if (!node)
        return NULL;
    AUTO_FREE char *platform = NULL;
    bool holds = true;
    TRY(read_keys(node, "a condition", WORDS("visible", "notVisible", "platform", "true", "label")));
    TRY(read_fixed(reading, yaml_get(node, "platform"), &platform));
    TRY(read_flag(reading, yaml_get(node, "true"), &holds));
    condition->never = !holds || (platform && strcasecmp(platform, reading->scenario->target.kind) != 0);
    return read_sights(reading, node, condition);
}
