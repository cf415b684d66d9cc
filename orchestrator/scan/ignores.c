#include "orchestrator/scan/ignores.h"

#include <time.h>

/* An entry holds through the whole of its last day, in local time. */
static bool has_expired(const Ignore *ignore) {
    char today[16];
    strftime(today, sizeof today, "%Y-%m-%d", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    return ignore->until && strcmp(today, ignore->until) > 0;
}

/* "listeners" or "EventBus.listeners", or a function on the stack. */
static bool passes_through(const Finding *finding, const char *via) {
    for (size_t i = finding->own_steps_from; i < finding->path.count; i++) {
        const PathStep *step = &finding->path.items[i];
        AUTO_FREE char *qualified = string_format("%s.%s", step->holder, step->via);
        if (string_equal(step->via, via) || (strchr(via, '.') && class_is_named(qualified, via)))
            return true;
    }
    vector_each (frame, &finding->stack) {
        AUTO_FREE char *name = string_until(frame->function, "(");
        if (string_equal(name, via))
            return true;
    }
    return string_equal(finding->holder, via);
}

const char *ignores_reason(const Finding *finding, void *scenario) {
    vector_each (ignore, &((const Scenario *)scenario)->ignores) {
        if (!has_expired(ignore) && (!ignore->via || passes_through(finding, ignore->via)) &&
            (!ignore->class_name || class_is_named(finding->class_name, ignore->class_name)) &&
            (!ignore->fingerprint || finding_answers_to(finding, ignore->fingerprint)))
            return ignore->reason;
    }
    return NULL;
}

void ignores_warn(const Scenario *scenario, Strings *warnings) {
    vector_each (ignore, &scenario->ignores)
        if (has_expired(ignore))
            strings_addf(warnings, "%s: this ignore expired on %s and no longer applies", ignore->place, ignore->until);
}
