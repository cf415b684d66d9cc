/* Ranks the commits of a range by how well their diffs and the blame fit a leak's evidence. It builds nothing. */
#pragma once

#include "orchestrator/history/clues.h"
#include "orchestrator/history/commits.h"

typedef struct {
    char *file, *text;
    int64_t line; /* of a removed line, in the parent */
    bool is_removed;
    LineSense sense;
    double weight;
} MatchedLine;

typedef struct {
    double score;
    VECTOR(MatchedLine) lines; /* the best first */
} Suspicion;

/* One for each commit of the range. */
typedef VECTOR(Suspicion) Suspicions;

/* A merge is compared with its first parent, and gets lines but no score. */
Error *suspects_rank(const Range *range, const Clues *clues, Suspicions *out);
/* Whether `later` takes back one of the lines that speak against `earlier`. */
bool suspicion_undoes(const Suspicion *later, const Suspicion *earlier);
json_t *suspicion_lines_to_json(const Suspicion *suspicion);
void suspicions_free(Suspicions *suspicions);
