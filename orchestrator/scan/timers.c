#include "orchestrator/scan/timers.h"

#include "base/units.h"

/* Node keeps a list for each delay, under its milliseconds. */
static double delay_on(const Path *path) {
    const PathStep *suspect = path_last_suspect(path);
    double milliseconds = 0;
    bool is_list = suspect && suspect > path->items && string_equal(suspect->holder, "TimersList");
    return is_list && units_parse_number(suspect[-1].via, &milliseconds) ? milliseconds / 1000 : 0;
}

double timers_delay(const Finding *finding) {
    double delay = delay_on(&finding->path);
    vector_each (path, &finding->other_paths)
        delay = MAX(delay, delay_on(path));
    return delay;
}
