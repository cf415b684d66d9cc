#include "orchestrator/cli/lab_option.h"

#include "base/files.h"

#include <limits.h>
#include <unistd.h>

static const char POINTER[] = "lab-file";

Error *lab_from_arguments(const Arguments *arguments, Lab *lab) {
    const char *path = arguments_option(arguments, "lab") ? arguments_option(arguments, "lab") : getenv("LEAKLAB_LAB");
    AUTO_FREE char *pointer = path_join(arguments->home, POINTER);
    AUTO_TEXT Text remembered = {0};
    if ((path && *path) || !file_exists(pointer))
        return lab_load(path && *path ? path : NULL, &arguments->overrides, lab);
    *lab = (Lab){0};
    TRY(file_read(pointer, PATH_MAX, &remembered));
    return error_prefix(lab_load(text_string(&remembered), &arguments->overrides, lab), "the lab that %s names",
                        pointer);
}

StorePlace place_from_arguments(const Arguments *arguments, const Lab *lab) {
    return (StorePlace){arguments->home, lab->database, &lab->storage, 0, arguments->job_id, arguments->attempt};
}

Error *store_from_arguments(const Arguments *arguments, const Lab *lab, bool create, Store **store) {
    StorePlace place = place_from_arguments(arguments, lab);
    return store_open(&place, create, store);
}

Error *lab_remember(const Store *store, const Lab *lab) {
    AUTO_FREE char *pointer = path_join(store_home(store), POINTER),
                   *path = lab->file ? path_absolute(lab->file) : NULL;
    if (path && (lab->database || lab->storage.folder || lab->storage.url))
        return file_replace(pointer, &(Text){path, strlen(path)});
    unlink(pointer);
    return NULL;
}
