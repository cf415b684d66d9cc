#include "orchestrator/history/renaming.h"

#include "base/names.h"
#include "orchestrator/history/clues.h"

#include <ctype.h>
#include <git2.h>

typedef struct {
    Clues own[2];    /* the names that only the older leak has, and only the newer */
    Names skeletons; /* of the removed lines that have an old name */
    Strings added;   /* the skeletons of the added lines that have a new one */
    bool has_removed;
} Changes;

static bool has_term(const Clues *clues, const char *word) {
    vector_each (term, &clues->terms)
        if (string_equal(term->word, word))
            return true;
    return false;
}

static void add_own_names(Clues *own, const Clues *all, const Clues *other) {
    vector_each (term, &all->terms)
        if (!term->is_package && !has_term(other, term->word))
            clues_add_name(own, term->word, 1);
}

static bool is_in_word(char letter) {
    return isalnum((uint8_t)letter) || letter == '_' || letter == '$';
}

/* Without spaces, and with one letter for each name. Numbers stay. */
static char *skeleton_of(const char *line) {
    Text skeleton = {0};
    text_add(&skeleton, "");
    for (; *line; line++) {
        bool is_name = is_in_word(*line) && !isdigit((uint8_t)*line);
        if (!isspace((uint8_t)*line))
            text_add_bytes(&skeleton, is_name ? "n" : line, 1);
        while (is_name && is_in_word(line[1]))
            line++;
    }
    return text_take(&skeleton);
}

static int on_line(const git_diff_delta *delta, const git_diff_hunk *hunk, const git_diff_line *line, void *context) {
    (void)hunk;
    Changes *changes = context;
    bool is_added = line->origin == GIT_DIFF_LINE_ADDITION;
    if (!is_added && line->origin != GIT_DIFF_LINE_DELETION)
        return 0;
    AUTO_FREE char *text = string_copy_bytes(line->content, line->content_len), *skeleton = skeleton_of(text);
    LineSense sense = clues_read_line(&changes->own[is_added], delta->new_file.path, text);
    if (!sense.terms || sense.is_comment || clues_file_weight(&changes->own[is_added], delta->new_file.path) < 1)
        return 0;
    changes->has_removed |= !is_added;
    if (is_added)
        strings_add(&changes->added, skeleton);
    else
        names_intern(&changes->skeletons, skeleton);
    return 0;
}

Error *renaming_read(const Range *range, size_t commit, const Finding *older, const Finding *newer, Renaming *out) {
    CLEANUP(clues_free) Clues before = {0}, after = {0};
    Changes changes = {0};
    clues_add_finding(&before, older);
    clues_add_finding(&after, newer);
    add_own_names(&changes.own[0], &before, &after);
    add_own_names(&changes.own[1], &after, &before);
    Error *error = range_read_diff(range, commit, NULL, on_line, &changes);
    bool is_shown = !error && changes.added.count;
    vector_each (skeleton, &changes.added)
        is_shown &= names_find(&changes.skeletons, *skeleton) != NONE;
    *out = is_shown ? RENAMING_SHOWN : changes.has_removed ? RENAMING_POSSIBLE : RENAMING_NONE;
    clues_free(&changes.own[0]);
    clues_free(&changes.own[1]);
    names_free(&changes.skeletons);
    strings_free(&changes.added);
    return error;
}
