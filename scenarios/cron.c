#include "scenarios/cron.h"

#include "base/files.h"

#include <ctype.h>
#include <strings.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, LONGEST_JUMP = 3 * HOUR, FIELDS = 5, NAME_LENGTH = 3 };
static const uint64_t ALL_HOURS = (1U << 24) - 1;

typedef struct {
    const char *title;
    long least, most;
    const char *names; /* three letters each, from `least` on */
} Field;

static const Field LAYOUT[FIELDS] = {{"minute", 0, 59, ""},
                                     {"hour", 0, 23, ""},
                                     {"day", 1, 31, ""},
                                     {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
                                     {"weekday", 0, 7, "sunmontuewedthufrisat"}};
static const char *const SHORTHANDS[][2] = {{"@hourly", "0 * * * *"},   {"@daily", "0 0 * * *"},
                                            {"@midnight", "0 0 * * *"}, {"@weekly", "0 0 * * 0"},
                                            {"@monthly", "0 0 1 * *"},  {"@yearly", "0 0 1 1 *"}};

static long take_value(const Field *field, const char **at) {
    char *end;
    for (const char *name = field->names; *name; name += NAME_LENGTH) {
        if (strncasecmp(*at, name, NAME_LENGTH) == 0) {
            *at += NAME_LENGTH;
            return field->least + (name - field->names) / NAME_LENGTH;
        }
    }
    if (!isdigit((unsigned char)**at))
        return -1;
    long value = strtol(*at, &end, 10);
    *at = end;
    return value;
}

static bool parse_part(const Field *field, const char **at, uint64_t *bits) {
    long first = field->least, last = field->most, step = 1;
    if (**at == '*') {
        ++*at;
    } else {
        first = take_value(field, at);
        bool is_range = **at == '-';
        *at += is_range;
        last = is_range ? take_value(field, at) : **at == '/' ? last : first;
        last = field->most == 7 && last == 0 && first > 0 ? 7 : last; /* as in "fri-sun" */
    }
    if (**at == '/') {
        ++*at;
        step = take_value(&LAYOUT[0], at);
    }
    if (first < 0 || first < field->least || last > field->most || first > last || step < 1 || step > field->most)
        return false;
    for (long value = first; value <= last; value += step)
        *bits |= 1ULL << value;
    return true;
}

static Error *parse_field(const Field *field, const char *text, uint64_t *bits) {
    for (const char *at = text; parse_part(field, &at, bits); at++) {
        if (!*at)
            return NULL;
        if (*at != ',')
            break;
    }
    return error_new(ERROR_INPUT, "the %s needs values from %ld to %ld, not \"%.40s\"", field->title, field->least,
                     field->most, text);
}

static bool has_day(const Cron *cron, const struct tm *parts) {
    bool by_date = cron->days >> parts->tm_mday & 1, by_weekday = cron->weekdays >> parts->tm_wday & 1;
    return (cron->months >> (parts->tm_mon + 1) & 1) &&
           (cron->needs_both_days ? by_date && by_weekday : by_date || by_weekday);
}

/* `local` is what the wall clock shows, counted as if it were UTC. */
static bool shows(const Cron *cron, time_t local, bool *hour_fits) {
    struct tm parts;
    gmtime_r(&local, &parts);
    *hour_fits = has_day(cron, &parts) && (cron->hours >> parts.tm_hour & 1);
    return *hour_fits && (cron->minutes >> parts.tm_min & 1);
}

Error *cron_parse(const char *line, Cron *cron) {
    AUTO_STRINGS Strings fields = {0};
    for (size_t i = 0; i < COUNT_OF(SHORTHANDS); i++)
        line = string_equal(line, SHORTHANDS[i][0]) ? SHORTHANDS[i][1] : line;
    strings_split(&fields, line, " \t\r\n");
    if (fields.count != FIELDS)
        return error_new(ERROR_INPUT,
                         "a schedule has five fields, minute hour day month weekday, as in \"0 2 * * *\"; this has %zu",
                         fields.count);
    *cron = (Cron){.needs_both_days = *fields.items[2] == '*' || *fields.items[4] == '*'};
    uint64_t *bits[FIELDS] = {&cron->minutes, &cron->hours, &cron->days, &cron->months, &cron->weekdays};
    for (size_t i = 0; i < FIELDS; i++)
        TRY(parse_field(&LAYOUT[i], fields.items[i], bits[i]));
    cron->weekdays |= cron->weekdays >> 7 & 1;
    for (time_t day = 0; day < 28L * 366; day++) /* dates and weekdays repeat after 28 years */
        if (has_day(cron, gmtime_r(&(time_t){day * DAY}, &(struct tm){0})))
            return NULL;
    return error_new(ERROR_INPUT, "\"%s\" names a day that never comes", line);
}

bool zone_exists(const char *zone) {
    AUTO_FREE char *path = path_join(getenv("TZDIR") ? getenv("TZDIR") : "/usr/share/zoneinfo", zone);
    AUTO_TEXT Text content = {0};
    error_free(*zone == '/' || strchr(zone, '.') ? NULL : file_read(path, 1 << 20, &content));
    return string_equal(zone, "UTC") || string_starts(text_string(&content), "TZif");
}

static time_t wall_clock(time_t moment) {
    return moment + localtime_r(&moment, &(struct tm){0})->tm_gmtoff;
}

static bool is_repeat(time_t moment) {
    time_t fall = wall_clock(moment - LONGEST_JUMP) + LONGEST_JUMP - wall_clock(moment);
    return fall > 0 && wall_clock(moment - fall) == wall_clock(moment);
}

static time_t search(const Cron *cron, time_t moment) {
    for (;;) {
        time_t local = wall_clock(moment);
        bool hour_fits;
        for (time_t skipped = wall_clock(moment - MINUTE) + MINUTE; skipped < local; skipped += MINUTE)
            if (shows(cron, skipped, &hour_fits))
                return moment;
        if (shows(cron, local, &hour_fits) && (cron->hours == ALL_HOURS || !is_repeat(moment)))
            return moment;
        /* Clocks jump only on a quarter of an hour. */
        moment += hour_fits ? MINUTE : HOUR / 4 - moment % (HOUR / 4);
    }
}

static void set_zone(const char *zone) {
    if (zone)
        setenv("TZ", zone, true);
    else
        unsetenv("TZ");
    tzset();
}

int64_t cron_next(const Cron *cron, const char *zone, int64_t after) {
    AUTO_FREE char *own = string_copy(getenv("TZ"));
    set_zone(zone ? zone : own);
    time_t due = search(cron, after - after % MINUTE + MINUTE);
    set_zone(own);
    return due;
}
