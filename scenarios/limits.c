/* What bounds a scan and what it may find: limits, triggers, budgets and known leaks. */
#include "scenarios/reading.h"

#include <math.h>

enum { MOST_ITERATIONS = 1000000000, MOST_POLLS = 100000, MOST_DUMPS = 1000, DEFAULT_POLLS = 3 };

static Error *read_trigger(const Reading *reading, const Yaml *node) {
    size_t metric = 0, form = 0;
    const Yaml *name, *value;
    TRY(read_keys(node, "a trigger", WORDS("metric", "above", "jump", "polls")));
    TRY(read_required(node, "a trigger", "metric", &name));
    TRY(read_choice(reading, name, "metric", METRIC_NAMES, &metric));
    TRY(read_one_of(node, "a trigger", WORDS("above", "jump"), &form, &value));
    Trigger trigger = {(Metric)metric, NAN, NAN, form == 0 ? DEFAULT_POLLS : 1};
    TRY(read_metric_value(reading, value, trigger.metric, form == 0 ? &trigger.above : &trigger.jump));
    TRY(read_integer(reading, yaml_get(node, "polls"), 1, MOST_POLLS, &trigger.polls));
    vector_push(&reading->scenario->triggers, trigger);
    return NULL;
}

static Error *read_dump_limits(const Reading *reading, const Yaml *node) {
    Scenario *scenario = reading->scenario;
    TRY(read_keys(node, "dumps", WORDS("max", "cooldown", "high_water", "default_triggers")));
    TRY(read_integer(reading, yaml_get(node, "max"), 0, MOST_DUMPS, &scenario->most_dumps));
    TRY(read_duration(reading, yaml_get(node, "cooldown"), 0, &scenario->dump_cooldown));
    TRY(read_metric_value(reading, yaml_get(node, "high_water"), METRIC_HEAP_RATIO, &scenario->high_water));
    return read_flag(reading, yaml_get(node, "default_triggers"), &scenario->default_triggers);
}

Error *read_date(const Reading *reading, const Yaml *node, char **out) {
    TRY(read_fixed(reading, node, out));
    return !node || units_parse_day(*out, &(double){0})
               ? NULL
               : yaml_error(node, "expected a date such as 2027-06-30, not \"%.80s\"", *out);
}

static Error *read_ignore(const Reading *reading, const Yaml *node) {
    const Yaml *reason, *until = yaml_get(node, "until");
    TRY(read_keys(node, "an ignore", WORDS("via", "class", "fingerprint", "reason", "until")));
    vector_push(&reading->scenario->ignores, (Ignore){.place = yaml_place(node)});
    Ignore *ignore = vector_last(&reading->scenario->ignores);
    TRY(read_fixed(reading, yaml_get(node, "via"), &ignore->via));
    TRY(read_text(yaml_get(node, "class"), &ignore->class_name));
    TRY(read_fixed(reading, yaml_get(node, "fingerprint"), &ignore->fingerprint));
    if (!ignore->via && !ignore->class_name && !ignore->fingerprint)
        return yaml_error(node, "an ignore needs one of: via, class, fingerprint");
    TRY(read_required(node, "an ignore", "reason", &reason));
    TRY(read_text(reason, &ignore->reason));
    if (!*ignore->reason)
        return yaml_error(reason, "say why this leak may stay");
    return read_date(reading, until, &ignore->until);
}

static Error *read_each(const Reading *reading, const Yaml *list, const char *what,
                        Error *(*read)(const Reading *, const Yaml *)) {
    TRY(read_list(list, what));
    for (size_t i = 0; list && i < list->entries.count; i++)
        TRY(read(reading, list->entries.items[i].value));
    return NULL;
}

Error *read_limits(const Reading *reading, const Yaml *root) {
    Scenario *scenario = reading->scenario;
    const Yaml *budgets = yaml_get(root, "budgets");
    TRY(read_integer(reading, yaml_get(root, "iterations"), 1, MOST_ITERATIONS, &scenario->iterations));
    TRY(read_duration(reading, yaml_get(root, "time_limit"), 1, &scenario->time_limit));
    TRY(read_duration(reading, yaml_get(root, "step_timeout"), 0.001, &scenario->step_timeout));
    TRY(read_duration(reading, yaml_get(root, "idle"), 0, &scenario->idle));
    TRY(read_duration(reading, yaml_get(root, "poll"), 0.01, &scenario->poll));
    TRY(read_dump_limits(reading, yaml_get(root, "dumps")));
    TRY(read_each(reading, yaml_get(root, "triggers"), "triggers", read_trigger));
    TRY(read_each(reading, yaml_get(root, "ignore"), "known leaks", read_ignore));
    TRY(read_keys_of_both(yaml_is_null(budgets) ? NULL : budgets, "budgets", METRIC_NAMES, WORDS("bytes_per_row")));
    TRY(read_metric_value(reading, yaml_get(budgets, "bytes_per_row"), METRIC_HEAP, &scenario->bytes_per_row));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        TRY(read_metric_value(reading, yaml_get(budgets, METRIC_NAMES[metric]), metric, &scenario->budgets[metric]));
    return NULL;
}
