#include "device-pool/watcher.h"

#include "base/files.h"
#include "device-pool/preload.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

static const double START_SECONDS = 10;

Error *watcher_prepare(Local *local, Strings *environment) {
    const Scenario *scenario = local->driver.scenario;
    AUTO_FREE char *agent = NULL, *options = NULL;
    AUTO_TEXT Text list = {0};
    TRY(error_prefix(agent_locate("libleaklab-watcher.so", &local->agent_folder, environment, &agent),
                     "the watcher is built only where there is a JDK"));
    TRY(local_environment(local, "JAVA_TOOL_OPTIONS", &options));
    vector_each (watch, &scenario->target.watches)
        text_addf(&list, "%s %s\n", watch->name, watch->value);
    strings_addf(environment, "JAVA_TOOL_OPTIONS=%s -agentpath:%s", options, agent);
    strings_addf(environment, WATCHER_LIST_VARIABLE "=%s", text_string(&list));
    /* In percent, since the JVM's locale may write a fraction with a comma. */
    strings_addf(environment, WATCHER_MARK_VARIABLE "=%.0f",
                 100 * (isnan(scenario->high_water) ? local->driver.type->high_water : scenario->high_water));
    return NULL;
}

static bool read_record(const Watching *watching, WatcherRecord *record) {
    AUTO_CLOSE int fd = watching->path ? open(watching->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    return fd >= 0 && read(fd, record, sizeof *record) == sizeof *record &&
           memcmp(record->magic, AGENT_MAGIC, sizeof record->magic) == 0;
}

Error *watcher_connect(const Local *local, Watching *watching) {
    watching->path = string_format("%s/" WATCHER_FILE_PREFIX "%d", local->agent_folder, local->pid);
    for (Deadline deadline = deadline_in(START_SECONDS); !read_record(watching, &(WatcherRecord){0});) {
        if (deadline_passed(deadline))
            return error_new(ERROR_FAILED, "the watcher did not start in the JVM: a launcher may have replaced "
                                           "JAVA_TOOL_OPTIONS, or a debugger may have the breakpoints");
        TRY(wait_seconds(0.05));
    }
    return NULL;
}

Alarm watcher_listen(Watching *watching) {
    WatcherRecord before = watching->heard, now;
    if (!read_record(watching, &now))
        return ALARM_NONE;
    watching->heard = now;
    if (now.retained && !before.retained)
        return ALARM_RETAINED;
    return now.heap_alarms > before.heap_alarms ? ALARM_HEAP : ALARM_NONE;
}

void watcher_coverage(const Local *local, const Watching *watching, Coverage *coverage) {
    const Variables *watches = &local->driver.scenario->target.watches;
    WatcherRecord record;
    if (!read_record(watching, &record))
        return;
    for (size_t i = 0; i < watches->count && !coverage->doubt; i++)
        if (!record.ended[i])
            coverage->doubt =
                string_format("%s was never called on a %s, so none was watched; name the class with its package",
                              watches->items[i].value, watches->items[i].name);
    if (record.untracked && !coverage->doubt)
        coverage->doubt =
            string_format("the watcher could not follow %s objects", units_count((double)record.untracked).text);
}
