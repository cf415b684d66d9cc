/* Whether findings of two builds are one leak, and how its pace has changed. */
#pragma once

#include "model/finding.h"

/* Of severity `leak`, ignored or not. */
static inline bool likeness_is_leak(const Finding *finding) {
    return finding->severity == SEVERITY_LEAK;
}

/* Whether `finding` shows the leak `wanted`: as itself, as a second path, or as a counter that rises beside it. */
bool likeness_includes(const Finding *finding, const Finding *wanted);
/* The leak that includes `wanted` or is included in it, or NULL. */
const Finding *likeness_find(const Findings *findings, const Finding *wanted);
/* Whether they could be one leak under two names: the same pace, and most of the same names. */
bool likeness_is_refactored(const Finding *a, const Finding *b);
/* The same, in the same kind of collection or listener. */
bool likeness_is_renamed(const Finding *a, const Finding *b);
/* The same, where only the holder's class or file has another name, or only minified names differ. */
bool likeness_is_plainly_renamed(const Finding *a, const Finding *b);
bool likeness_is_minified_anew(const Finding *a, const Finding *b);
/* Whether the same objects could be leaking through another holder. */
bool likeness_is_moved(const Finding *a, const Finding *b);
/* The leak of `own` that has no match in `others`, and that `is_like` the finding; or NULL. */
const Finding *likeness_find_unmatched(const Findings *own, const Findings *others, const Finding *finding,
                                       bool (*is_like)(const Finding *, const Finding *));
/* By more than two scans of one build differ. */
bool likeness_is_faster(const Finding *a, const Finding *than);
bool likeness_has_same_pace(const Finding *a, const Finding *b);
/* Stricter: as many objects for each iteration, of as many bytes. */
bool likeness_has_same_size(const Finding *a, const Finding *b);
/* No rename turns a list into a map, or a listener into a timer. */
bool likeness_is_held_alike(const Finding *a, const Finding *b);
/* Whether it is more than the older one, in any scenario: each object is far larger, or another counter rises too. */
bool likeness_outgrows(const Finding *finding, const Finding *older);
/* `name` is the start of a fingerprint, a class, a holder, or a suspect reference or function. */
bool likeness_is_named(const Finding *finding, const char *name);
