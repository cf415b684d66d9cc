#include "orchestrator/history/checkout.h"

#include "base/files.h"
#include "orchestrator/history/vcs.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { KEPT_CHECKOUTS = 8, DEEPEST_SUBMODULE = 8 };
static const double LOCK_SECONDS = 7200;

/* `local` is the user's own git folder for the same repository, or NULL. It has what was never pushed. */
static Error *pull_large_files(const char *root, const char *local) {
    AUTO_FREE char *files = vcs_try(root, WORDS("ls-files", "--", ":(attr:filter=lfs)"));
    if (!files)
        return NULL;
    if (!path_has_program("git-lfs"))
        return error_new(ERROR_INPUT, "the repository keeps files in Git LFS; install git-lfs");
    TRY(vcs_do(root, WORDS("lfs", "install", "--local", "--skip-repo")));
    if (local && folder_exists(local)) {
        AUTO_FREE char *url = string_format("lfs.url=file://%s", local);
        Error *error = vcs_do(root, WORDS("-c", url, "lfs", "pull"));
        if (!error || (error = error_forgive(error)))
            return error;
    }
    return error_prefix(vcs_do(root, WORDS("lfs", "pull")),
                        "cannot get its LFS files; run `git lfs fetch --all` in the repository");
}

static Error *update_submodule(const char *root, const char *name, const char *path, const char *local) {
    AUTO_FREE char *url = string_format("submodule.%s.url=%s", name, local ? local : ""),
                   *folder = path_join(root, path), *kept = string_format("%s/.git/modules/%s", root, name);
    if (local && folder_exists(local)) {
        Error *error = vcs_do(root, WORDS("-c", "protocol.file.allow=always", "-c", url, "submodule", "update",
                                          "--init", "--checkout", "--", path));
        if (!error || (error = error_forgive(error)))
            return error;
        folder_remove(folder);
        folder_remove(kept);
    }
    /* Git allows no submodule from a path by default. The commit's own build is about to run, so that guards nothing.
     */
    return error_prefix(vcs_do(root, WORDS("-c", "protocol.file.allow=always", "submodule", "update", "--init",
                                           "--checkout", "--", path)),
                        "cannot get the submodule %s; run `git submodule update --init --recursive` in the repository",
                        path);
}

static bool stays_inside(const char *path) {
    return *path && *path != '/' && !strstr(path, "..");
}

/* Entries of .gitmodules outlive their submodules. */
static bool is_submodule(const char *root, const char *path) {
    AUTO_FREE char *entry = vcs_try(root, WORDS("--literal-pathspecs", "ls-files", "--stage", "--", path));
    return entry && string_starts(entry, "160000");
}

static Error *complete(const char *root, const char *local, int depth) {
    TRY(pull_large_files(root, local));
    AUTO_FREE char *list = path_join(root, ".gitmodules");
    AUTO_FREE char *keys =
        file_exists(list)
            ? vcs_try(root, WORDS("config", "--file", list, "--name-only", "--get-regexp", "^submodule\\..*\\.path$"))
            : NULL;
    AUTO_STRINGS Strings entries = {0};
    strings_split(&entries, keys && depth < DEEPEST_SUBMODULE ? keys : "", "\n");
    vector_each (key, &entries) {
        AUTO_FREE char *path = vcs_try(root, WORDS("config", "--file", list, "--get", *key));
        AUTO_FREE char *name = string_copy_bytes(*key + strlen("submodule."), strlen(*key) - strlen("submodule..path"));
        if (!path || !stays_inside(path) || !stays_inside(name) || !is_submodule(root, path))
            continue;
        AUTO_FREE char *inner = local ? string_format("%s/modules/%s", local, name) : NULL,
                       *folder = path_join(root, path);
        TRY(update_submodule(root, name, path, inner));
        TRY(complete(folder, inner, depth + 1));
    }
    return NULL;
}

/* It borrows the mirror's objects, and has the tags, which builds read their version from. */
static Error *make(const Repository *repository, const char *commit, const char *root) {
    AUTO_FREE char *alternates = path_join(root, ".git/objects/info/alternates"),
                   *shallow = path_join(repository->mirror, "shallow"), *own_shallow = path_join(root, ".git/shallow");
    AUTO_TEXT Text objects = {0}, cuts = {0};
    text_addf(&objects, "%s/objects\n", repository->mirror);
    folder_remove(root);
    TRY(folder_make(root));
    TRY(vcs_do(root, WORDS("init", "--quiet", "--template=", ".")));
    TRY(file_replace(alternates, &objects));
    if (file_exists(shallow)) {
        TRY(file_read(shallow, SIZE_MAX, &cuts));
        TRY(file_replace(own_shallow, &cuts));
    }
    TRY(vcs_do(root, WORDS("config", "remote.origin.url", repository->origin)));
    TRY(vcs_do(root, WORDS("fetch", "--quiet", "--no-recurse-submodules", "--no-auto-gc", repository->mirror, commit,
                           "+refs/tags/*:refs/tags/*")));
    TRY(vcs_do(root, WORDS("checkout", "--quiet", "--detach", "--no-recurse-submodules", commit, "--")));
    return complete(root, repository->git_dir, 0);
}

typedef struct {
    const char *name;
    double used_at;
} Kept;

static int newest_first(const void *a, const void *b) {
    return COMPARE(((const Kept *)b)->used_at, ((const Kept *)a)->used_at);
}

static void prune(const char *folder) {
    AUTO_STRINGS Strings names = {0};
    VECTOR(Kept) kept = {0};
    error_free(folder_list(folder, &names));
    vector_each (name, &names) {
        AUTO_FREE char *mark = string_format("%s/%s.use", folder, *name);
        struct stat status;
        if (stat(mark, &status) == 0)
            vector_push(&kept, (Kept){*name, (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9});
    }
    vector_sort(&kept, newest_first);
    for (size_t i = KEPT_CHECKOUTS; i < kept.count; i++) {
        AUTO_FREE char *root = path_join(folder, kept.items[i].name), *mark = string_format("%s.use", root),
                       *built = string_format("%s.built", root);
        AUTO_CLOSE int unused = -1;
        AUTO_ERROR Error *in_use = file_lock(mark, 0, &unused);
        if (!in_use) {
            folder_remove(built);
            folder_remove(root);
        }
    }
    vector_free(&kept);
}

static Error *mark_in_use(Checkout *checkout) {
    AUTO_FREE char *mark = string_format("%s.use", checkout->root);
    TRY(file_lock_shared(mark, LOCK_SECONDS, &checkout->using));
    futimens(checkout->using, NULL);
    return NULL;
}

Error *checkout_open(const Repository *repository, const char *commit, const char *variant, Checkout *checkout) {
    AUTO_FREE char *folder = path_join(repository->folder, "checkouts");
    *checkout = (Checkout){string_format("%s/%.12s-%.8s", folder, commit, variant), false, -1, -1};
    AUTO_FREE char *lock = string_format("%s.lock", checkout->root), *built = string_format("%s.built", checkout->root);
    TRY(folder_make(folder));
    TRY(mark_in_use(checkout));
    TRY(file_lock(lock, LOCK_SECONDS, &checkout->preparing));
    checkout->is_built = file_exists(built) && folder_exists(checkout->root);
    if (checkout->is_built)
        return NULL;
    folder_remove(built);
    prune(folder);
    return error_prefix(make(repository, commit, checkout->root), "cannot check out %.10s", commit);
}

Error *checkout_ready(Checkout *checkout) {
    AUTO_FREE char *built = string_format("%s.built", checkout->root);
    TRY(file_replace(built, &(Text){0}));
    checkout->is_built = true;
    file_close_at(&checkout->preparing);
    return NULL;
}

void checkout_close(Checkout *checkout) {
    if (!checkout->root)
        return;
    file_close_at(&checkout->preparing);
    file_close_at(&checkout->using);
    string_replace(&checkout->root, NULL);
}
