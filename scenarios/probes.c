/* Questions put to a running target. */
#include "scenarios/reading.h"

Error *read_while(const Reading *reading, const Yaml *node, Step *step) {
    static const char *const sources[] = {"evaluate", "shell", "run", NULL};
    Platform platform = reading->scenario->target.platform;
    ScreenStep *screen = &step->screen;
    const Yaml *value = node;
    size_t source = platform == PLATFORM_WEB ? 0 : 1;
    if (node->kind == YAML_MAP) {
        TRY(read_keys(node, "while", sources));
        TRY(read_one_of(node, "while", sources, &source, &value));
    }
    screen->probe = string_equal(node->text, "playback") ? PROBE_PLAYBACK : (ProbeKind)(PROBE_EVALUATE + source);
    if (screen->probe == PROBE_RUN)
        return read_command(reading, value, &step->command);
    if (screen->probe == PROBE_PLAYBACK ? platform == PLATFORM_HARMONY : (source == 0) != (platform == PLATFORM_WEB))
        return yaml_error(node, "a %s target takes the probes \"%s\" and \"run\"", reading->scenario->target.kind,
                          platform == PLATFORM_WEB ? "evaluate" : "shell");
    return read_text(value, &step->text);
}

static Error *read_dialogue(Reading *reading, const Yaml *node, Steps *out) {
    static const struct {
        const char *key;
        StepKind kind;
    } parts[] = {{"send", STEP_SEND}, {"expect", STEP_EXPECT}};
    const Target *target = &reading->scenario->target;
    if (!target_is_launched(target) || target_has_screen(target))
        return yaml_error(node,
                          "\"expect\" needs a program that leaklab launches; probe this one with \"run\" or \"http\"");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!yaml_get(node, parts[i].key))
            continue;
        vector_push(out, (Step){parts[i].kind, parts[i].key, yaml_place(node), .screen.probe = PROBE_EXPECT});
        TRY(read_template(reading, yaml_get(node, parts[i].key), &vector_last(out)->text));
    }
    return NULL;
}

Error *read_probe(Reading *reading, const Yaml *node, Steps *out) {
    const char *const *sources = WORDS("evaluate", "shell", "run", "http", "expect");
    size_t source = PROBE_RUN - PROBE_EVALUATE;
    const Yaml *value = node;
    if (!node)
        return NULL;
    if (node->kind == YAML_MAP) {
        TRY(read_keys_of_both(node, "the probe", sources, yaml_get(node, "expect") ? WORDS("send") : WORDS("expect")));
        TRY(read_one_of(node, "the probe", sources, &source, &value));
    }
    ProbeKind kind = (ProbeKind)(PROBE_EVALUATE + source);
    if (kind == PROBE_EXPECT)
        return read_dialogue(reading, node, out);
    vector_push(out, (Step){STEP_NOTHING, "probe", yaml_place(node), .screen.probe = kind});
    if (kind == PROBE_RUN)
        return read_command(reading, value, &out->items->command);
    if (kind == PROBE_HTTP)
        return read_http_step(reading, value, out->items);
    return target_has_screen(&reading->scenario->target)
               ? read_while(reading, node, out->items)
               : yaml_error(node, "a %s target takes the probes \"run\", \"http\" and \"expect\"",
                            reading->scenario->target.kind);
}
