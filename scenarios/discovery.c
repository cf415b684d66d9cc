#include "scenarios/discovery.h"

#include "base/files.h"
#include "scenarios/document.h"

#include <sys/stat.h>

/* A file that cannot be parsed is kept, so that its mistake is reported. */
static bool may_be_scenario(const char *path) {
    static const char *const telling_keys[] = {"target", "loop", "iterations", "triggers", "budgets", "teardown", NULL};
    CLEANUP(document_free) Document document = {0};
    AUTO_ERROR Error *error = document_load(path, &document);
    if (error)
        return true;
    for (const char *const *key = telling_keys; *key; key++)
        if (yaml_get(document.roots.items[0], *key))
            return true;
    return false;
}

static Error *search_folder(const char *folder, Strings *files, Strings *skipped) {
    AUTO_STRINGS Strings names = {0};
    TRY(folder_list(folder, &names));
    vector_each (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        struct stat status;
        if (**name == '.' || string_equal(*name, "node_modules") || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            TRY(search_folder(path, files, skipped));
        else if (string_ends(path, ".yaml") || string_ends(path, ".yml"))
            strings_add(may_be_scenario(path) ? files : skipped, path);
    }
    return NULL;
}

Error *discover_scenarios(const char *path, Strings *files, Strings *skipped) {
    size_t before = files->count;
    if (!folder_exists(path)) {
        strings_add(files, path);
        return NULL;
    }
    TRY(search_folder(path, files, skipped));
    return files->count > before
               ? NULL
               : error_new(ERROR_INPUT, "%s: no scenario in this folder; `leaklab init node` writes one", path);
}
