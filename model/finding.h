/* One cause of wasted memory, with its evidence. */
#pragma once

#include "model/path.h"
#include "model/stack.h"

/* Rises whenever the same leak would get another fingerprint. */
enum { FINGERPRINT_VERSION = 1 };

typedef enum { SEVERITY_LEAK, SEVERITY_ADVICE } Severity;
typedef enum { CONFIDENCE_CONFIRMED, CONFIDENCE_SUSPECTED } Confidence;

typedef struct {
    double iteration, count, bytes;
} GrowthPoint;

typedef struct {
    char *fingerprint;
    Strings signature; /* what the fingerprint is the hash of */
    char *rule, *class_name;
    char *holder;          /* the suspect reference, as a short name; NULL without a path */
    char *message;         /* what was seen, in a sentence */
    char *ignored;         /* the scenario's reason for ignoring it, or NULL */
    char *process;         /* of an app that has several */
    char *handle;          /* "local" or "global", when an ArkTS handle is the root of the path */
    char *standing;        /* beside a baseline: "new", "faster" or "known" */
    bool by_minute;        /* a timed run counts minutes in place of iterations */
    bool is_platform_leak; /* only a known leak of the platform holds it; not stored */
    Severity severity;
    Confidence confidence;
    double count, retained_bytes;
    /* Not-a-number where they do not apply. */
    double objects_per_iteration, bytes_per_iteration, native_bytes;
    double freed_bytes; /* by cutting the suspect reference */
    Strings object_ids, notes;
    Path path;
    Stack stack;              /* from an agent; `holder` then says where the things were made */
    Stack script_stack;       /* that called the native code, or scheduled it */
    size_t site;              /* in the agent's record; not stored */
    size_t own_steps_from;    /* the steps before this lead to another finding's objects; not stored */
    struct ShownImage *image; /* of a large image; NULL otherwise */
    VECTOR(Path) other_paths;
    VECTOR(GrowthPoint) curve;
} Finding;

typedef VECTOR(Finding) Findings;

extern const char *const SEVERITY_NAMES[], *const CONFIDENCE_NAMES[];

/* A class may be named with or without its package and outer class. */
bool class_is_named(const char *class_name, const char *name);

/* Whether it is as short as those that a minifier or an obfuscator hands out, anew in each build. */
bool name_looks_minified(const char *name);

Finding finding_new(const char *rule, const char *class_name);
/* "iteration" or "minute". */
const char *finding_unit(const Finding *finding);
/* Sets the message from what an iteration gains, such as "+2 KB", and the end of the curve. */
void finding_tell_growth(Finding *finding, const char *gain);
Finding finding_copy(const Finding *finding);
/* Whether both have one identity. Use it in place of comparing fingerprints, which differ by version. */
bool finding_is_same(const Finding *a, const Finding *b);
/* Of severity `leak`, and not ignored. */
bool finding_counts(const Finding *finding);
/* Whether several names are minified, from the suspect on, a class or a function among them. */
bool finding_looks_minified(const Finding *finding);
/* Hashes the rule and the signature. */
void finding_seal(Finding *finding);
void finding_free(Finding *finding);
json_t *finding_to_json(const Finding *finding);
Finding finding_from_json(const json_t *object);

/* The first with this fingerprint, or NULL. */
Finding *findings_find(const Findings *findings, const char *fingerprint);
/* By severity, then size. */
void findings_sort(Findings *findings);
/* Those of severity `leak` that are not ignored. */
size_t findings_leak_count(const Findings *findings);
/* Either the ignored ones or the others. */
json_t *findings_to_json(const Findings *findings, bool ignored);
/* Removes those that were freed in place. */
void findings_close_gaps(Findings *findings);
/* Leaves `from` empty. */
void findings_move(Findings *from, Findings *to);
void findings_free(Findings *findings);
