/* Pointing a scenario at a build that exists already. */
#include "base/files.h"
#include "scenarios/reading.h"

static void drop_build(Scenario *scenario, const char *used) {
    string_replace(&scenario->build, NULL);
    string_replace(&scenario->fetch, NULL);
    string_replace(&scenario->digest, string_format("%s %s", scenario->digest, used));
}

bool scenario_names_package(const char *name) {
    return string_ends(name, ".apk") || string_ends(name, ".hap");
}

Error *scenario_use_package(Scenario *scenario, const char *path) {
    if (!target_is_phone(&scenario->target))
        return error_new(ERROR_INPUT, "%s cannot be installed on a %s target", path, scenario->target.kind);
    if (!file_exists(path))
        return error_new(ERROR_INPUT, "there is no file %s", path);
    strings_free(&scenario->target.install);
    vector_push(&scenario->target.install, path_absolute(path));
    drop_build(scenario, scenario->target.install.items[0]);
    return NULL;
}

Error *scenario_use_command(Scenario *scenario, const char *line) {
    if (!target_has_command(&scenario->target))
        return error_new(ERROR_INPUT, "%s launches no command that another could replace", scenario->file);
    command_line_free(&scenario->target.command);
    scenario->target.command = (CommandLine){.shell = string_copy(line)};
    drop_build(scenario, line);
    return NULL;
}
