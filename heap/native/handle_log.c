#include "heap/native/handle_log.h"

#include "base/files.h"

#include <ctype.h>

/* The last bracket of "/data/libentry.so(draw+12)(9f3c…)", if it holds one. */
static void read_build_id(const char *place, AgentModule *module) {
    const char *digits = strrchr(place, '(');
    size_t length = digits ? strspn(++digits, "0123456789abcdef") : 0;
    if (!length || digits[length] != ')' || length % 2 || length / 2 > sizeof module->build_id)
        return;
    for (size_t i = 0; i < length; i += 2)
        module->build_id[module->build_id_length++] = (uint8_t)strtoul((char[]){digits[i], digits[i + 1], 0}, NULL, 16);
}

/* A copy on this host gives lines only if its build id is the same, which is checked as it is opened. */
static uint64_t module_of(const char *place, const TraceOptions *options, Tallies *tallies) {
    AUTO_FREE char *path = string_until(place, "(");
    AgentModule module = {0};
    read_build_id(place, &module);
    snprintf(module.path, sizeof module.path, "%s%s", htrace_module_prefix(path), path);
    vector_each (library, options->libraries)
        if (module.build_id_length && string_equal(path_name(*library), path_name(path)))
            snprintf(module.path, sizeof module.path, "%s", *library);
    size_t number = 0;
    while (number < tallies->modules.count &&
           !(string_equal(tallies->modules.items[number].path, module.path) &&
             tallies->modules.items[number].build_id_length == module.build_id_length))
        number++;
    if (number == tallies->modules.count)
        vector_push(&tallies->modules, module);
    return MIN(number, AGENT_NO_MODULE);
}

/* "#03 pc 00000000000021f4 /data/…". The address is the call's, not the one after it. */
static void add_frame(const char *line, const TraceOptions *options, Tallies *tallies) {
    const char *mark = strstr(line, " pc ");
    AgentSite *site = vector_last(&tallies->sites);
    char *place;
    uint64_t call = mark ? strtoull(mark + strlen(" pc "), &place, 16) : 0;
    if (call && call < UINT32_MAX && string_starts(place, " /") && site->depth < AGENT_MOST_FRAMES)
        site->frames[site->depth++] = module_of(place + 1, options, tallies) << AGENT_MODULE_SHIFT | (call + 1);
}

/* After the date and the time; 0 on a line without them. */
static long pid_of(const char *line) {
    const char *time = isdigit((unsigned char)*line) ? strchr(line, ' ') : NULL,
               *pid = time ? strchr(time + 1, ' ') : NULL;
    return pid ? strtol(pid, NULL, 10) : 0;
}

void handle_log_read(const char *log, const TraceOptions *options, HandleTrace *trace) {
    AUTO_STRINGS Strings lines = {0};
    Tallies *tallies = &trace->sites.latest;
    size_t first = tallies->sites.count;
    bool is_in_stack = false;
    strings_split(&lines, log, "\n");
    vector_each (line, &lines) {
        if (pid_of(*line) != options->pid && (pid_of(*line) || !is_in_stack))
            continue;
        if (strstr(*line, "LOCAL_HANDLE_LEAK ")) {
            vector_push(&tallies->sites, (AgentSite){.count = 1, .kind = SITE_UNSCOPED});
            vector_push(&trace->script_stacks, (Stack){0});
            is_in_stack = true;
        } else if (is_in_stack && !strchr(*line, '#')) {
            is_in_stack = false;
        }
        if (is_in_stack)
            add_frame(*line, options, tallies);
    }
    for (size_t i = first; i < tallies->sites.count; i++)
        tallies->untracked += !tallies->sites.items[i].depth;
}
