/* Which commit to test next. It only computes, from what is known of each commit. */
#pragma once

#include "orchestrator/history/commits.h"

typedef enum { STANDING_UNKNOWN, STANDING_CLEAN, STANDING_LEAKS, STANDING_SKIPPED } Standing;

typedef struct {
    const Range *range;
    Standing *standings; /* by commit, like the two below */
    double *hints;       /* how well its diff fits the evidence */
    bool *open;          /* it could still be the first with the leak */
    size_t open_count;
    size_t bad;       /* the oldest that is known to leak */
    size_t recovered; /* a commit at which the leak was gone again, which clears its ancestors; 0 for none */
    size_t hinted;    /* the commit that the current hint is about, or SIZE_MAX */
    size_t fruitless; /* commits that were tested on a hint */
    size_t groping;   /* commits that were tested amid those that do not build */
} Search;

Search search_new(const Range *range);
void search_free(Search *search);
/* Works out `bad` and `open` from the standings. Some commit inside the range must leak. */
void search_narrow(Search *search);
/* An open commit of unknown standing; SIZE_MAX when none is left that is worth a test. */
size_t search_next(Search *search, bool *is_hinted);
/* By commit: whether it descends from `bad`. */
bool *search_followers(const Search *search);
/* Whether it is the parent of an open commit. */
bool search_borders(const Search *search, size_t commit);
