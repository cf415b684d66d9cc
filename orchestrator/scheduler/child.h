/* A process of this same program, supervised on a libuv loop. What it prints is its answer; its stderr goes to a log.
 */
#pragma once

#include "base/json.h"

#include <uv.h>

typedef struct Child Child;
/* `answer` is NULL when it printed no JSON. `ending` says how it exited. The child is gone after this. */
typedef void ChildEnded(void *context, json_t *answer, const char *ending);

/* `words` follow the program's name. It is stopped after `seconds`. No `log` leaves it this process's stderr. */
Error *child_start(uv_loop_t *loop, const Strings *words, const char *log, double seconds, ChildEnded *on_end,
                   void *context, Child **out);
/* Asks it to clean up and end, and kills it if that takes half a minute. Accepts NULL. */
void child_stop(Child *child);
bool child_is_overdue(const Child *child);

/* For the child: makes it stop when its supervisor dies. */
void child_follow_supervisor(void);
