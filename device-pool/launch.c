#include "device-pool/launch.h"

#include "base/files.h"

Error *launch_command(const Scenario *scenario, const CommandLine *command, const Variables *variables,
                      const Strings *environment, Process **out) {
    AUTO_STRINGS Strings arguments = {0}, settings = {0};
    strings_addf(&settings, "PORT=%s", variables_get(variables, "PORT"));
    AUTO_FREE char *file = path_absolute(scenario->file), *folder = path_folder(file);
    strings_addf(&settings, "LEAKLAB_SCENARIO_FOLDER=%s", folder);
    for (size_t i = 0; environment && i < environment->count; i++)
        strings_add(&settings, environment->items[i]);
    if (command->shell) {
        strings_add(&arguments, "/bin/sh");
        strings_add(&arguments, "-c");
        vector_push(&arguments, variables_expand_for_shell(variables, command->shell, &settings));
    }
    vector_each (word, &command->words) {
        vector_push(&arguments, NULL);
        TRY(variables_expand(variables, *word, vector_last(&arguments)));
    }
    vector_push(&arguments, NULL);
    vector_push(&settings, NULL);
    return process_start(&(Command){arguments.items, settings.items, scenario->folder}, out);
}
