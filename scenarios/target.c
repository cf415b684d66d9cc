/* The `target` of a scenario. */
#include "scenarios/reading.h"

enum { LARGEST_PID = 1 << 22, LARGEST_PORT = 65535 };

static const char *const KINDS[] = {"node", "jvm", NULL};
static const char *const KEYS[] = {"kind", "command", "pid",     "pidfile", "ready",
                                   "env",  "process", "workers", "agents",  NULL};

static Error *read_ready(const Reading *reading, const Yaml *node, Target *target) {
    size_t kind = 0;
    const Yaml *value;
    TRY(read_keys(node, "ready", (const char *const[]){"output", "http", "port", "timeout", NULL}));
    TRY(read_one_of(node, "ready", (const char *const[]){"output", "http", "port", NULL}, &kind, &value));
    TRY(read_duration(reading, yaml_get(node, "timeout"), 0.001, &target->ready_timeout));
    target->ready = (ReadyKind)(READY_OUTPUT + kind);
    if (target->ready == READY_HTTP)
        return read_url(reading, value, &target->ready_when);
    TRY(read_template(reading, value, &target->ready_when));
    if (target->ready == READY_PORT)
        return strstr(target->ready_when, "${") ? NULL : read_integer(reading, value, 1, LARGEST_PORT, &(int64_t){0});
    if (!*target->ready_when)
        return yaml_error(value, "an empty text would match at once, and prove nothing");
    return target_is_launched(target)
               ? NULL
               : yaml_error(value, "the output of an attached process is out of reach; use \"http\" or \"port\"");
}

static Error *read_source(const Reading *reading, const Yaml *node, Target *target) {
    enum { COMMAND, PID, PIDFILE };
    size_t source = 0;
    const Yaml *value;
    TRY(read_one_of(node, "target", (const char *const[]){"command", "pid", "pidfile", NULL}, &source, &value));
    if (source == COMMAND)
        return read_command(reading, value, &target->command);
    if (yaml_get(node, "env"))
        return yaml_error(yaml_get(node, "env"), "a running process keeps its environment; \"env\" needs \"command\"");
    return source == PID ? read_integer(reading, value, 1, LARGEST_PID, &target->pid)
                         : read_fixed(reading, value, &target->pidfile);
}

static Error *read_agents(const Reading *reading, const Yaml *list, Target *target) {
    static const char *const agents[] = {"handles", "native", "watcher", NULL};
    TRY(read_list(list, "agents"));
    for (size_t i = 0, agent = 0; list && i < list->entries.count; i++) {
        TRY(read_choice(reading, list->entries.items[i].value, "agent", agents, &agent));
        strings_add(&target->agents, agents[agent]);
    }
    return NULL;
}

Error *read_target(const Reading *reading, const Yaml *node, Target *target) {
    size_t kind = 0, only_choice = 0;
    const Yaml *kind_node, *ready = yaml_get(node, "ready"), *workers = yaml_get(node, "workers");
    TRY(read_choice(reading, yaml_get(node, "kind"), "target kind", KINDS, &kind));
    TRY(read_keys(node, "target", KEYS));
    TRY(read_required(node, "target", "kind", &kind_node));
    target->kind = string_copy(KINDS[kind]);
    TRY(read_source(reading, node, target));
    TRY(read_templates(reading, yaml_get(node, "env"), &target->environment));
    TRY(read_fixed(reading, yaml_get(node, "process"), &target->process));
    TRY(read_choice(reading, workers, "setting", (const char *const[]){"ignore", NULL}, &only_choice));
    TRY(read_agents(reading, yaml_get(node, "agents"), target));
    target->ignores_workers = workers != NULL;
    return ready ? read_ready(reading, ready, target) : NULL;
}
