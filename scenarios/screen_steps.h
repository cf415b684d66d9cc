/* Readers for the table in steps.c. `node` is NULL for a step that is written as a bare word. */
#pragma once

#include "scenarios/reading.h"

typedef Error *StepReader(Reading *reading, const Yaml *node, Step *step);

StepReader read_bare_step, read_idle_step, read_launch, read_stop, read_link, read_tap, read_assertion,
    read_extended_wait, read_copy, read_input, read_letter_count, read_key, read_swipe, read_scroll, read_scroll_until,
    read_background, read_trim, read_evaluate;
StepReader read_run_flow, read_retry, read_repeat;

/* Checks a long form's keys, and reads those that every screen step has. */
Error *read_step_options(const Reading *reading, const Yaml *node, const char *const *keys, Step *step);
