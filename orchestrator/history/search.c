#include "orchestrator/history/search.h"

enum { MOST_FRUITLESS = 3, MOST_GROPING = 8 };
static const double LEAST_HINT = 1;

Search search_new(const Range *range) {
    size_t count = range->commits.count;
    return (Search){range, memory_zeroed(count, sizeof(Standing)), memory_zeroed(count, sizeof(double)),
                    memory_zeroed(count, sizeof(bool)), .hinted = SIZE_MAX};
}

void search_free(Search *search) {
    free(search->standings);
    free(search->hints);
    free(search->open);
}

static void mark_ancestors(const Range *range, bool *marks, size_t newest) {
    for (size_t i = newest + 1; i-- > 0;)
        vector_each (parent, &range->commits.items[i].parents)
            marks[*parent] |= marks[i];
}

bool *search_followers(const Search *search) {
    bool *follows = memory_zeroed(search->range->commits.count, sizeof(bool));
    follows[search->bad] = true;
    for (size_t i = search->bad + 1; i < search->range->commits.count; i++)
        vector_each (parent, &search->range->commits.items[i].parents)
            follows[i] |= follows[*parent];
    return follows;
}

/* A clean descendant of the bad commit has had the leak fixed, and counts only once it is `recovered`. */
void search_narrow(Search *search) {
    const Range *range = search->range;
    size_t count = range->commits.count;
    AUTO_FREE bool *cleared = memory_zeroed(count, sizeof(bool));
    cleared[search->recovered] = true;
    mark_ancestors(range, cleared, search->recovered);
    for (search->bad = range->first_inside;
         search->bad + 1 < count && (search->standings[search->bad] != STANDING_LEAKS || cleared[search->bad]);)
        search->bad++;
    AUTO_FREE bool *follows_bad = search_followers(search);
    for (size_t i = 0; i < count; i++) {
        search->open[i] = i == search->bad;
        cleared[i] |= range->commits.items[i].is_outside || (search->standings[i] == STANDING_CLEAN && !follows_bad[i]);
    }
    mark_ancestors(range, search->open, search->bad);
    mark_ancestors(range, cleared, count - 1);
    search->open_count = 0;
    for (size_t i = 0; i < count; i++) {
        search->open[i] &= !cleared[i];
        search->open_count += search->open[i];
    }
}

static bool is_testable(const Search *search, size_t commit) {
    return search->open[commit] && search->standings[commit] == STANDING_UNKNOWN;
}

/* For each open commit, how many would stay open if it leaked. */
static size_t *weigh(const Search *search) {
    const Range *range = search->range;
    size_t *weights = memory_zeroed(search->bad + 1, sizeof *weights);
    AUTO_FREE bool *marks = memory_zeroed(search->bad + 1, sizeof *marks);
    for (size_t i = 0; i <= search->bad; i++) {
        const Commit *commit = &range->commits.items[i];
        if (!search->open[i])
            continue;
        if (commit->parents.count < 2) {
            weights[i] = 1 + (commit->parents.count ? weights[commit->parents.items[0]] : 0);
            continue;
        }
        memset(marks, 0, i);
        marks[i] = true;
        mark_ancestors(range, marks, i);
        for (size_t other = 0; other <= i; other++)
            weights[i] += marks[other] && search->open[other];
    }
    return weights;
}

/* The testable commit between two weights that lies nearest to their middle. */
static size_t middle_of(const Search *search, const size_t *weights, size_t low, size_t high) {
    size_t best = SIZE_MAX, best_margin = 0;
    for (size_t i = 0; i < search->bad; i++) {
        bool is_between = is_testable(search, i) && weights[i] >= low && weights[i] <= high;
        size_t margin = is_between ? 1 + MIN(weights[i] - low, high - weights[i]) : 0;
        if (margin > best_margin) {
            best = i;
            best_margin = margin;
        }
    }
    return best;
}

static int ascending(const void *a, const void *b) {
    return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* Commits that do not build come in runs. Halving first the gaps before and after them finds a run's ends quickly. */
static size_t halve(Search *search) {
    AUTO_FREE size_t *weights = weigh(search);
    VECTOR(size_t) fences = {0};
    vector_push(&fences, 0);
    for (size_t i = 0; i <= search->bad; i++)
        if (search->open[i] && search->standings[i] != STANDING_UNKNOWN)
            vector_push(&fences, weights[i]);
    vector_sort(&fences, ascending);
    size_t best = SIZE_MAX, best_rank = 0;
    for (size_t gap = 1; gap < fences.count; gap++) {
        size_t low = fences.items[gap - 1], high = fences.items[gap], middle = middle_of(search, weights, low, high);
        size_t rank = 1 + high - low + (gap == 1 || gap + 1 == fences.count ? search->open_count + 1 : 0);
        if (middle != SIZE_MAX && rank > best_rank) {
            best = middle;
            best_rank = rank;
        }
    }
    vector_free(&fences);
    return best_rank > search->open_count + 1 || search->groping++ < MOST_GROPING ? best : SIZE_MAX;
}

static size_t best_hint(const Search *search) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i <= search->bad; i++)
        if (search->open[i] && search->standings[i] != STANDING_SKIPPED && search->hints[i] >= LEAST_HINT &&
            (best == SIZE_MAX || search->hints[i] > search->hints[best]))
            best = i;
    return best;
}

/* A hint that is wrong costs one test if the first of the two already tells. So the parent goes first where the other
 * likely commits are older. */
static size_t follow_hint(const Search *search) {
    size_t hinted = search->hinted, parent = SIZE_MAX;
    if (hinted == SIZE_MAX || !search->open[hinted] || search->standings[hinted] == STANDING_SKIPPED)
        return SIZE_MAX;
    vector_each (candidate, &search->range->commits.items[hinted].parents)
        parent = parent == SIZE_MAX && is_testable(search, *candidate) ? *candidate : parent;
    double older = 0;
    for (size_t i = 0; i <= search->bad; i++)
        if (search->open[i] && i != hinted && search->hints[i] >= LEAST_HINT)
            older += i < hinted ? search->hints[i] : -search->hints[i];
    return !is_testable(search, hinted) || (parent != SIZE_MAX && older > 0) ? parent : hinted;
}

size_t search_next(Search *search, bool *is_hinted) {
    size_t next = follow_hint(search);
    if (next == SIZE_MAX && search->fruitless < MOST_FRUITLESS) {
        search->hinted = best_hint(search);
        next = follow_hint(search);
    }
    *is_hinted = next != SIZE_MAX;
    search->fruitless += *is_hinted;
    if (*is_hinted)
        return next;
    search->hinted = SIZE_MAX;
    return halve(search);
}

bool search_borders(const Search *search, size_t commit) {
    for (size_t i = commit + 1; i <= search->bad; i++)
        vector_each (parent, &search->range->commits.items[i].parents)
            if (search->open[i] && *parent == commit)
                return true;
    return false;
}
