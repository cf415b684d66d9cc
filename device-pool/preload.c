#include "device-pool/preload.h"

#include "base/files.h"
#include "base/procfs.h"
#include "base/waiting.h"
#include "model/tallies.h"

#include <unistd.h>

#define AGENT_LIBRARY "libleaklab-native.so"

static const double RECORD_SECONDS = 2;

static Error *find_agent(const char *library, char **path) {
    static const char *const places[] = {"agents", LEAKLAB_AGENTS_FROM_PROGRAM}; /* as built, and as installed */
    AUTO_FREE char *program = procfs_link(getpid(), "exe"), *folder = path_folder(program ? program : ".");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        string_replace(path, string_format("%s/%s/%s", folder, places[i], library));
        if (file_exists(*path))
            return NULL;
    }
    return error_new(ERROR_FAILED, "an agent is missing: there is no %s", *path);
}

Error *agent_locate(const char *library, char **folder, Strings *environment, char **path) {
    TRY(find_agent(library, path));
    if (!*folder) {
        TRY(folder_scratch(folder));
        strings_addf(environment, AGENT_FOLDER_VARIABLE "=%s", *folder);
    }
    if (!strpbrk(*path, " :="))
        return NULL;
    AUTO_FREE char *real = *path;
    *path = path_join(*folder, library);
    return symlink(real, *path) == 0 ? NULL : error_system(ERROR_FAILED, "cannot link to %s", real);
}

Error *preload_prepare(const Strings *agents, const char *already, char **folder, Strings *environment) {
    AUTO_TEXT Text libraries = {0};
    for (const char *const *name = WORDS("handles", "native"); *name; name++) {
        AUTO_FREE char *library = string_format("libleaklab-%s.so", *name), *path = NULL;
        if (!strings_contain(agents, *name))
            continue;
        TRY(agent_locate(library, folder, environment, &path));
        text_addf(&libraries, "%s%s", libraries.length ? ":" : "", path);
    }
    if (libraries.length)
        strings_addf(environment, "LD_PRELOAD=%s%s%s", libraries.data, *already ? ":" : "", already);
    return NULL;
}

bool preload_is_recording(pid_t pid, const char *record) {
    return procfs_maps_file(pid, path_name(record));
}

static const char *why_no_record(pid_t pid) {
    if (procfs_maps_file(pid, AGENT_LIBRARY))
        return "the agent is loaded, but cannot write its record; the program may have changed its user or its root";
    if (!procfs_maps_file(pid, "/ld-"))
        return "it is linked statically, or may not be inspected, so no agent can be loaded into it";
    return "the agent was not loaded; a launcher may have cleared LD_PRELOAD, or the program is set-uid or for another "
           "processor";
}

Error *preload_find_record(const char *folder, pid_t pid, char **record) {
    for (Deadline deadline = deadline_in(RECORD_SECONDS);;) {
        string_replace(record, tallies_find(folder, pid));
        if (*record && preload_is_recording(pid, *record))
            return NULL;
        string_replace(record, NULL);
        AUTO_FREE char *program = procfs_link(pid, "exe");
        if (deadline_passed(deadline))
            return error_new(ERROR_FAILED, "%s: %s", program ? program : "the program", why_no_record(pid));
        TRY(wait_seconds(0.05));
    }
}
