/* What a target was seen to do during a scan. A leak also disappears when its feature breaks, so a build proves a leak
 * gone only if it did as much as the build that had it. */
#pragma once

#include "base/json.h"

typedef enum {
    DEED_WORK,      /* an answer, a screen reached, a step that need not run */
    DEED_COMPLAINT, /* a logged error or a redirect: it matters when it recurs */
    DEED_FAILURE,   /* an uncaught error or a crash: one is enough to break a feature */
} DeedKind;

typedef struct {
    DeedKind kind;
    char *what; /* equal from build to build, so it holds no id and no message */
    double count;
    double least_bytes; /* of an answer; not-a-number for other deeds */
    char *example;      /* the first message of a failure, or NULL */
} Deed;

typedef struct {
    VECTOR(Deed) deeds;
    double rounds; /* iterations, or minutes; 0 when nothing is known */
    char *place;   /* the screen that was reached last */
} Conduct;

/* Counts it once more. The deed is valid until the next call. */
Deed *conduct_note(Conduct *conduct, DeedKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
/* `message` is an error's text, such as "TypeError: x is not a function". */
Deed *conduct_note_error(Conduct *conduct, DeedKind kind, const char *verb, const char *message);
/* Counts a line of a program's output or log, if it reports an error. */
void conduct_note_line(Conduct *conduct, const char *line);
/* `place` is a URL or a screen's name, and may be NULL. Staying there does not count again. */
void conduct_note_place(Conduct *conduct, const char *place);
/* A URL's path and route, without its query. A part with a digit is "*", and any other but a lower-case word an alias.
 */
char *conduct_plain_address(const char *url);

/* What `after` did less, or worse, than `before`, in words; NULL when nothing. */
char *conduct_shortfall(const Conduct *before, const Conduct *after);

json_t *conduct_to_json(const Conduct *conduct);
Conduct conduct_from_json(const json_t *object);
Conduct conduct_copy(const Conduct *conduct);
void conduct_free(Conduct *conduct);
