/* The names in a finding, and how strongly a line of source points to them. */
#pragma once

#include "model/finding.h"

enum { MOST_TERMS = 64 };

typedef struct {
    char *word;
    double weight;
    bool is_package; /* counts only where dependencies are listed */
} Term;

typedef struct {
    char *file; /* as the finding has it */
    int64_t line;
} Place;

typedef struct {
    VECTOR(Term) terms;
    Strings stems; /* of the files on the path, and the classes that files may be named after */
    VECTOR(Place) places;
} Clues;

typedef struct {
    uint64_t terms; /* a bit for each */
    bool retains, releases;
    bool is_comment;
} LineSense;

void clues_add_finding(Clues *clues, const Finding *finding);
void clues_add_name(Clues *clues, const char *name, double weight);
void clues_free(Clues *clues);
LineSense clues_read_line(const Clues *clues, const char *file, const char *line);
/* Above 1 for a file that the evidence names, and far below for prose and tests. */
double clues_file_weight(const Clues *clues, const char *file);
