/* The user's repository, which is only read, and the lab's own mirror of it, from which commits are checked out. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    char *source;         /* an absolute path, or a URL */
    char *root, *git_dir; /* NULL without a work tree, and for a URL */
    char *origin;         /* where the source was cloned from; the source itself when it has no remote */
    bool is_partial, is_shallow;
    char *folder, *mirror; /* the lab's */
} Repository;

/* `source` is a URL, or any folder of a repository. Free the repository either way. */
Error *repository_open(const char *source, const char *home, Repository *repository);
void repository_free(Repository *repository);
/* Gives the revision's full id, and brings that commit into the mirror. */
Error *repository_fetch(const Repository *repository, const char *revision, char **commit);
/* Where a clone's branch is fetched from, and its name there. False when it follows no other repository. */
bool repository_upstream(const Repository *repository, const char *branch, char **source, char **name);
/* The folder in which git knows its branches; NULL for one that was never opened. */
static inline const char *repository_history(const Repository *repository) {
    return repository->git_dir ? repository->source : repository->mirror;
}
bool repository_has_ref(const Repository *repository, const char *name);
/* Where a folder lies in the work tree; empty for the root, and for a folder outside. */
char *repository_place(const Repository *repository, const char *folder);
/* "1a2b3c4d5e (its subject)", of a commit in the mirror. */
char *repository_describe(const Repository *repository, const char *commit);

/* A file's path in the work tree that it lies in, or else its absolute path. */
char *work_tree_place(const char *file);
/* The commit that a folder's work tree is at, or NULL. Changes to `unrelated` paths, which end with NULL, do not count.
 */
char *work_tree_commit(const char *folder, const char *const *unrelated, bool *is_modified);
