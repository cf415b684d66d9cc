#include "orchestrator/history/suspects.h"

#include "base/files.h"
#include "base/names.h"
#include "base/waiting.h"
#include "reports/progress.h"

#include <git2.h>
#include <math.h>

enum { LONGEST_LINE = 400, MOST_LINES = 400, SHOWN_LINES = 8, MOST_BLAMED = 8 };
static const double LONGEST_SECONDS = 120;
/* A line that starts to keep something, or stops letting it go, is what a leak looks like. The reverse is a fix. */
static const double LEAKY = 2.5, MENDING = 0.4, BALANCED = 0.4, IN_COMMENT = 0.05, NEARBY = 0.3, BLAMED_LINE = 6,
                    SURVIVING = 1.3;

typedef struct {
    const Clues *clues;
    Suspicion *suspicion;
    Names *changed;      /* every file of the range */
    Names texts[2];      /* added and removed in this commit, so that moved lines cancel out */
    size_t hunk_start;   /* in the suspicion's lines */
    uint64_t hunk_terms; /* on any of its lines, or in its function's heading */
} Differ;

/* A changed line without a name of its own counts through those around it: a guard, or a release by another name. */
static void end_hunk(Differ *differ) {
    Suspicion *suspicion = differ->suspicion;
    size_t kept = differ->hunk_start;
    for (size_t i = kept; i < suspicion->lines.count; i++) {
        MatchedLine line = suspicion->lines.items[i];
        line.weight *= line.sense.terms ? 1 : NEARBY;
        line.sense.terms = line.sense.terms ? line.sense.terms : differ->hunk_terms;
        if (line.sense.terms && kept < MOST_LINES) {
            suspicion->lines.items[kept++] = line;
        } else {
            free(line.file);
            free(line.text);
        }
    }
    suspicion->lines.count = differ->hunk_start = kept;
    differ->hunk_terms = 0;
}

static int on_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *context) {
    Differ *differ = context;
    end_hunk(differ);
    differ->hunk_terms = clues_read_line(differ->clues, delta->new_file.path, hunk->header).terms;
    names_intern(differ->changed, delta->new_file.path);
    return 0;
}

static int on_line(const git_diff_delta *delta, const git_diff_hunk *hunk, const git_diff_line *line, void *context) {
    (void)hunk;
    Differ *differ = context;
    bool is_removed = line->origin == GIT_DIFF_LINE_DELETION;
    AUTO_FREE char *raw = string_copy_bytes(line->content, MIN(line->content_len, LONGEST_LINE)),
                   *text = string_until(raw, "");
    const char *file = is_removed ? delta->old_file.path : delta->new_file.path;
    LineSense sense = clues_read_line(differ->clues, file, text);
    differ->hunk_terms |= sense.is_comment ? 0 : sense.terms;
    if (!*text || (!is_removed && line->origin != GIT_DIFF_LINE_ADDITION))
        return 0;
    names_intern(&differ->texts[is_removed], text);
    vector_push(&differ->suspicion->lines,
                (MatchedLine){string_copy(file), string_copy(text), is_removed ? line->old_lineno : line->new_lineno,
                              is_removed, sense,
                              clues_file_weight(differ->clues, file) * (sense.is_comment ? IN_COMMENT : 1)});
    return 0;
}

static Error *read_diff(const Range *range, size_t index, Differ *differ) {
    Error *error = range_read_diff(range, index, on_hunk, on_line, differ);
    end_hunk(differ);
    vector_each (line, &differ->suspicion->lines)
        if (names_find(&differ->texts[!line->is_removed], line->text) != NONE)
            line->weight *= IN_COMMENT;
    names_free(&differ->texts[0]);
    names_free(&differ->texts[1]);
    return error;
}

static bool is_leaky(const MatchedLine *line) {
    return line->is_removed ? line->sense.releases : line->sense.retains;
}

static bool is_mending(const MatchedLine *line) {
    return line->is_removed ? line->sense.retains : line->sense.releases;
}

/* `rarity` lowers the names that many commits touch. */
static void weigh_lines(const Clues *clues, const double *rarity, Suspicion *suspicion) {
    uint64_t mended = 0;
    vector_each (line, &suspicion->lines)
        mended |= is_mending(line) && line->weight >= 1 ? line->sense.terms : 0;
    vector_each (line, &suspicion->lines) {
        double best = 0, sum = 0;
        size_t strongest = 0;
        for (size_t i = 0; i < clues->terms.count; i++) {
            double weight = line->sense.terms >> i & 1 ? clues->terms.items[i].weight * rarity[i] : 0;
            strongest = weight > best ? i : strongest;
            best = MAX(best, weight);
            sum += weight;
        }
        line->weight *= (best + (sum - best) / 4) * (is_leaky(line) ? LEAKY * (mended >> strongest & 1 ? BALANCED : 1)
                                                     : is_mending(line) ? MENDING
                                                                        : 1);
    }
}

static size_t find_commit(const Range *range, const git_oid *oid) {
    const char *id = git_oid_tostr_s(oid);
    for (size_t i = range->first_inside; i < range->commits.count; i++)
        if (string_equal(range->commits.items[i].id, id))
            return i;
    return SIZE_MAX;
}

/* The lines of a stack point to whoever last wrote them. Among the other lines, those that are still there count more.
 */
static void credit_hunk(const Range *range, const git_blame_hunk *hunk, int64_t wanted, Suspicions *suspicions) {
    size_t commit = find_commit(range, &hunk->final_commit_id);
    if (commit == SIZE_MAX || !hunk->orig_path)
        return;
    Suspicion *suspicion = &suspicions->items[commit];
    int64_t first = (int64_t)hunk->orig_start_line_number, end = first + (int64_t)hunk->lines_in_hunk;
    int64_t named = wanted - (int64_t)hunk->final_start_line_number + first;
    bool is_listed = named < first || named >= end || !wanted;
    vector_each (line, &suspicion->lines) {
        if (line->is_removed || !string_equal(line->file, hunk->orig_path) || line->line < first || line->line >= end)
            continue;
        if (!wanted)
            line->weight *= SURVIVING;
        else if (line->line == named)
            line->weight += BLAMED_LINE;
        is_listed |= line->line == named;
    }
    if (!is_listed)
        vector_push(&suspicion->lines, (MatchedLine){string_copy(hunk->orig_path), NULL, named, .weight = BLAMED_LINE});
}

static bool is_same_file(const char *of_evidence, const char *of_repository) {
    const char *plain = of_evidence + strspn(of_evidence, "./");
    AUTO_FREE char *one = string_format("/%s", plain), *other = string_format("/%s", of_repository);
    return string_ends(one, other) || string_ends(other, one);
}

static void blame_file(const Range *range, const Clues *clues, const char *file, Suspicions *suspicions) {
    git_blame_options options = {.version = GIT_BLAME_OPTIONS_VERSION, .flags = GIT_BLAME_IGNORE_WHITESPACE};
    git_blame *blame = NULL;
    git_oid_fromstr(&options.newest_commit, vector_last(&range->commits)->id);
    git_oid_fromstr(&options.oldest_commit, range->commits.items[0].id);
    if (git_blame_file(&blame, range->reader, file, &options) != 0)
        return; /* it is gone, or a shallow clone ends too soon; the diffs still count */
    for (uint32_t i = 0; i < git_blame_get_hunk_count(blame); i++) {
        credit_hunk(range, git_blame_get_hunk_byindex(blame, i), 0, suspicions);
        vector_each (place, &clues->places)
            if (place->line && is_same_file(place->file, file))
                credit_hunk(range, git_blame_get_hunk_byindex(blame, i), place->line, suspicions);
    }
    git_blame_free(blame);
}

static void blame_named_files(const Range *range, const Clues *clues, const Names *changed, Deadline deadline,
                              Suspicions *suspicions) {
    size_t blamed = 0;
    vector_each (file, &changed->texts) {
        bool is_named = false;
        vector_each (place, &clues->places)
            is_named |= is_same_file(place->file, *file);
        if (is_named && blamed++ < MOST_BLAMED && !deadline_passed(deadline))
            blame_file(range, clues, *file, suspicions);
    }
}

static int heaviest_first(const void *first, const void *second) {
    const MatchedLine *a = first, *b = second;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->line, b->line);
}

/* One telling line outweighs many that only mention a name. */
static void add_up(Suspicion *suspicion, bool is_merge) {
    vector_sort(&suspicion->lines, heaviest_first);
    for (size_t i = 0; i < MIN(suspicion->lines.count, SHOWN_LINES) && !is_merge; i++)
        suspicion->score += suspicion->lines.items[i].weight / pow(4, (double)i);
}

static void find_rarity(const Clues *clues, const Suspicions *suspicions, double rarity[MOST_TERMS]) {
    for (size_t i = 0; i < clues->terms.count; i++) {
        double commits = 0;
        vector_each (suspicion, suspicions) {
            uint64_t terms = 0;
            vector_each (line, &suspicion->lines)
                terms |= line->weight >= 1 ? line->sense.terms : 0;
            commits += (double)(terms >> i & 1);
        }
        rarity[i] = 1 / (1 + log2(MAX(1, commits)) / 4);
    }
}

Error *suspects_rank(const Range *range, const Clues *clues, Suspicions *out) {
    CLEANUP(names_free) Names changed = {0};
    Deadline deadline = deadline_in(LONGEST_SECONDS);
    while (out->count < range->commits.count)
        vector_push(out, (Suspicion){0});
    for (size_t i = range->commits.count; i-- > range->first_inside && !deadline_passed(deadline);) {
        progress_status("  reading the diffs: %zu to go", i);
        TRY(read_diff(range, i, &(Differ){clues, &out->items[i], &changed}));
        TRY(wait_seconds(0));
    }
    double rarity[MOST_TERMS] = {0};
    find_rarity(clues, out, rarity);
    vector_each (suspicion, out)
        weigh_lines(clues, rarity, suspicion);
    blame_named_files(range, clues, &changed, deadline, out);
    for (size_t i = 0; i < out->count; i++)
        add_up(&out->items[i], range->commits.items[i].parents.count > 1);
    progress_clear();
    return NULL;
}

bool suspicion_undoes(const Suspicion *later, const Suspicion *earlier) {
    vector_each (line, &later->lines)
        vector_each (old, &earlier->lines)
            if (line->is_removed != old->is_removed && string_equal(line->text, old->text))
                return true;
    return false;
}

json_t *suspicion_lines_to_json(const Suspicion *suspicion) {
    json_t *lines = json_array();
    for (size_t i = 0; i < MIN(suspicion->lines.count, SHOWN_LINES); i++) {
        const MatchedLine *line = &suspicion->lines.items[i];
        if (line->weight >= suspicion->lines.items[0].weight / 5)
            json_array_append_new(
                lines, json_pack("{s:o, s:I, s:s, s:o}", "file", json_text(line->file), "line", (json_int_t)line->line,
                                 "change", line->is_removed ? "removed" : "added", "text", json_text(line->text)));
    }
    return lines;
}

void suspicions_free(Suspicions *suspicions) {
    vector_each (suspicion, suspicions) {
        vector_each (line, &suspicion->lines) {
            free(line->file);
            free(line->text);
        }
        vector_free(&suspicion->lines);
    }
    vector_free(suspicions);
}
