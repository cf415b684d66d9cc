/* From a scenario's choice of devices to its scans. */
#include "device-pool/pool/pool.h"

static void add_choice(DeviceChoices *out, const DeviceChoice *like, const char *name, const char *model) {
    DeviceChoice choice = {string_copy(name ? name : like->name),
                           string_copy(model ? model : like->model),
                           {0},
                           like->least_api,
                           like->most_api};
    vector_each (label, &like->labels)
        strings_add(&choice.labels, *label);
    vector_push(out, choice);
}

/* A device that is away still gets its scan, which then says so: a matrix must not shrink in silence. */
static void expand(const Inventory *inventory, const DeviceChoice *choice, DeviceChoices *out) {
    AUTO_STRINGS Strings seen = {0};
    vector_each (device, &inventory->devices) {
        bool by_model = choice->each == EACH_MODEL && device->model, by_api = choice->each == EACH_API && device->api;
        AUTO_FREE char *group = by_api ? string_format("%lld", (long long)device->api)
                                       : string_copy(by_model ? device->model : device->name);
        if (choice->each && !device_fits(device, choice) && device_might_fit(device, choice))
            add_choice(out, &(DeviceChoice){0}, device->name, NULL);
        if (!choice->each || !device_fits(device, choice) || strings_contain(&seen, group))
            continue;
        strings_add(&seen, group);
        add_choice(out, choice, by_model || by_api ? NULL : device->name, by_model ? device->model : NULL);
        if (by_api)
            vector_last(out)->least_api = vector_last(out)->most_api = device->api;
    }
    if (!seen.count)
        add_choice(out, choice, NULL, NULL);
}

void pool_expand(const Inventory *inventory, const DeviceChoices *wanted, DeviceChoices *out) {
    vector_each (choice, wanted)
        expand(inventory, choice, out);
    if (!out->count)
        add_choice(out, &(DeviceChoice){0}, NULL, NULL);
}

Error *pool_plan(const Lab *lab, const Scenario *scenario, const Strings *names, DeviceChoices *out) {
    const Target *target = &scenario->target;
    CLEANUP(inventory_free) Inventory inventory = {0};
    bool needs_list = false;
    for (size_t i = 0; target_has_screen(target) && i < names->count; i++)
        add_choice(out, &(DeviceChoice){0}, names->items[i], NULL);
    if (out->count)
        return NULL;
    vector_each (choice, &target->devices)
        needs_list |= choice->each != EACH_NONE;
    if (needs_list)
        TRY(inventory_take(lab, target->platform, &inventory));
    pool_expand(&inventory, &target->devices, out);
    vector_each (problem, &inventory.problems)
        if (inventory.devices.count)
            vector_push(out, (DeviceChoice){string_copy(problem->subject),
                                            .gap = string_format("%s; %s", problem->what, problem->cure)});
    return NULL;
}

char *device_choice_spell(const DeviceChoice *choice) {
    if (choice->name || choice->model)
        return string_copy(choice->name ? choice->name : choice->model);
    if (choice->least_api || choice->most_api)
        return string_format("API %s%lld",
                             choice->least_api == choice->most_api ? ""
                             : choice->least_api                   ? ">="
                                                                   : "<=",
                             (long long)(choice->least_api ? choice->least_api : choice->most_api));
    return choice->labels.count ? strings_join(&choice->labels, "+") : string_copy("any device");
}
