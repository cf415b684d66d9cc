/* `devices` and `doctor`: the pool as it is now, and what is wrong with it. */
#include "base/files.h"
#include "device-pool/pool/health.h"
#include "device-pool/pool/ledger.h"
#include "device-pool/pool/pool.h"
#include "device-pool/web/browser.h"
#include "orchestrator/cli/lab_option.h"
#include "reports/documents.h"
#include "reports/terminal.h"

#include <math.h>

static const double LEAST_HOST_SPACE = 1 << 30;

static json_t *problems_to_json(const Problems *problems) {
    json_t *list = json_array();
    vector_each (problem, problems)
        json_array_append_new(list, json_pack("{s:o, s:o, s:o}", "subject", json_text(problem->subject), "problem",
                                              json_text(problem->what), "cure", json_text(problem->cure)));
    return list;
}

static const char *health_of(const Device *device) {
    if (device->problems.count)
        return "unfit";
    return isnan(device->free_bytes) && isnan(device->battery) ? "unknown" : "ok";
}

static json_t *device_to_json(const Device *device) {
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:s, s:s, s:o, s:s, s:o, s:o, s:o, s:o}", "name",
                     json_text(device->name), "serial", json_text(device->serial), "platform",
                     platform_name(device->platform), "model", json_text(device->model), "api",
                     device->api ? json_integer(device->api) : json_null(), "labels", json_texts(&device->labels),
                     "via", ROUTE_NAMES[device->route], "state", DEVICE_STATE_NAMES[device->state], "reason",
                     json_text(device->why), "health", health_of(device), "battery", json_measure(device->battery),
                     "temperature", json_measure(device->temperature), "free_bytes", json_measure(device->free_bytes),
                     "problems", problems_to_json(&device->problems));
}

static void put_device(Terminal *out, const Device *device, int width) {
    AUTO_FREE char *model = device_describe(device), *labels = strings_join(&device->labels, ", ");
    terminal_put(out, STYLE_BOLD, "%-*s", width, device->name);
    terminal_put(out, STYLE_PLAIN, "  %-8s %-10s", platform_name(device->platform), ROUTE_NAMES[device->route]);
    terminal_put(out, device->state == DEVICE_FREE ? STYLE_GREEN : STYLE_YELLOW, "%-12s",
                 DEVICE_STATE_NAMES[device->state]);
    terminal_put(out, device->problems.count ? STYLE_RED : STYLE_PLAIN, "%-8s", health_of(device));
    terminal_put(out, STYLE_PLAIN, "%s%s%s%s\n", model ? model : "", *labels ? " [" : "", labels, *labels ? "]" : "");
    if (device->why)
        terminal_put(out, STYLE_DIM, "    %s%s\n", device->state == DEVICE_LEASED ? "to " : "", device->why);
    vector_each (problem, &device->problems)
        terminal_put(out, STYLE_DIM, "    %s\n", problem->what);
}

static void put_problems(Terminal *out, const Problems *problems, Style style, const char *word) {
    vector_each (problem, problems) {
        terminal_put(out, style, "%-8s", word);
        terminal_put(out, STYLE_PLAIN, "%s: %s\n", problem->subject, problem->what);
        terminal_put(out, STYLE_PLAIN, "        cure: %s\n", problem->cure);
    }
}

static Error *change_quarantine(const Lab *lab, const char *name, bool readmits) {
    CLEANUP(inventory_free) Inventory inventory = {0};
    if (!name)
        return NULL;
    TRY(inventory_take(lab, PLATFORM_PROCESS, &inventory));
    vector_each (device, &inventory.devices)
        if (string_equal(device->name, name) || string_equal(device->serial, name))
            return readmits ? pool_readmit(device) : pool_quarantine(device, "taken out of service by hand", NULL);
    return error_new(ERROR_INPUT, "the lab has no device %s; `leaklab devices` lists them", name);
}

static Error *survey(const Lab *lab, const char *app, Inventory *inventory) {
    TRY(inventory_take(lab, PLATFORM_PROCESS, inventory));
    vector_each (device, &inventory->devices)
        TRY(health_survey(lab, device, app));
    return NULL;
}

static json_t *inventory_to_json(const Inventory *inventory) {
    json_t *document = document_new(), *devices = json_array();
    vector_each (device, &inventory->devices)
        json_array_append_new(devices, device_to_json(device));
    json_object_set_new(document, "devices", devices);
    json_object_set_new(document, "problems", problems_to_json(&inventory->problems));
    json_object_set_new(document, "notes", problems_to_json(&inventory->notes));
    return document;
}

static Error *list_devices(const Arguments *arguments, ExitCode *exit_code) {
    CLEANUP(lab_free) Lab lab = {0};
    CLEANUP(inventory_free) Inventory inventory = {0};
    TRY(lab_from_arguments(arguments, &lab));
    TRY(change_quarantine(&lab, arguments_option(arguments, "quarantine"), false));
    TRY(change_quarantine(&lab, arguments_option(arguments, "readmit"), true));
    TRY(survey(&lab, NULL, &inventory));
    Terminal out = terminal_for_stdout();
    int width = (int)strlen("NAME");
    vector_each (device, &inventory.devices)
        width = MAX(width, (int)strlen(device->name));
    if (inventory.devices.count)
        terminal_put(&out, STYLE_DIM, "%-*s  PLATFORM VIA       STATE       HEALTH  MODEL\n", width, "NAME");
    else
        terminal_put(&out, STYLE_PLAIN,
                     "No devices. Pages and programs on this host need none; for phones, see `leaklab doctor`.\n");
    vector_each (device, &inventory.devices)
        put_device(&out, device, width);
    put_problems(&out, &inventory.problems, STYLE_RED, "problem");
    *exit_code = EXIT_OK;
    return print_either(arguments, inventory_to_json(&inventory), &out.text);
}

static void examine_host(const Arguments *arguments, const Lab *lab, Inventory *inventory, Strings *passed) {
    AUTO_FREE char *browser = NULL, *ledger = ledger_folder();
    AUTO_JSON json_t *record = NULL;
    AUTO_ERROR Error *no_browser = browser_find(lab->browser, &browser), *no_ledger = ledger_read("doctor", &record);
    if (no_browser)
        problems_add(lab->browser ? &inventory->problems : &inventory->notes, "browser",
                     "install Chromium, to scan pages", "%s", no_browser->message);
    else
        strings_addf(passed, "browser: %s", browser);
    if (no_ledger)
        problems_add(&inventory->problems, "leases",
                     "make the folder writable by all, or give every user the same $LEAKLAB_POOL", "%s",
                     no_ledger->message);
    else
        strings_addf(passed, "leases: kept in %s", ledger);
    double space = folder_free_bytes(folder_exists(arguments->home) ? arguments->home : ".");
    if (space < LEAST_HOST_SPACE)
        problems_add(&inventory->problems, "home", "delete old runs, or choose another disk with --home",
                     "only %s is free for dumps", units_bytes(space).text);
    else
        strings_addf(passed, "home: %s is free for dumps", units_bytes(space).text);
}

static void examine_accounts(const Lab *lab, Problems *problems) {
    vector_each (account, &lab->accounts) {
        AUTO_FREE char *password = NULL;
        AUTO_ERROR Error *error =
            account->password.place ? secret_read(&account->password, lab->folder, &password) : NULL;
        if (error)
            problems_add(problems, account->user, "provide the account's password there", "%s", error->message);
    }
}

static Error *diagnose(const Arguments *arguments, ExitCode *exit_code) {
    CLEANUP(lab_free) Lab lab = {0};
    CLEANUP(inventory_free) Inventory inventory = {0};
    AUTO_STRINGS Strings passed = {0};
    TRY(lab_from_arguments(arguments, &lab));
    examine_host(arguments, &lab, &inventory, &passed);
    examine_accounts(&lab, &inventory.problems);
    if (!inventory.problems.count || !string_equal(inventory.problems.items[0].subject, "leases"))
        TRY(survey(&lab, arguments_option(arguments, "app"), &inventory));
    vector_each (device, &inventory.devices) {
        AUTO_FREE char *cure = string_format("repair it, then run `leaklab devices --readmit %s`", device->name);
        vector_each (problem, &device->problems)
            problems_add(&inventory.problems, problem->subject, problem->cure, "%s", problem->what);
        if (device->state == DEVICE_QUARANTINED)
            problems_add(&inventory.problems, device->name, cure, "it is in quarantine: %s", device->why);
        else if (!device->problems.count)
            strings_addf(&passed, "%s: %s", device->name, DEVICE_STATE_NAMES[device->state]);
    }
    Terminal out = terminal_for_stdout();
    vector_each (line, &passed) {
        terminal_put(&out, STYLE_GREEN, "%-8s", "ok");
        terminal_put(&out, STYLE_PLAIN, "%s\n", *line);
    }
    put_problems(&out, &inventory.notes, STYLE_DIM, "note");
    put_problems(&out, &inventory.problems, STYLE_RED, "problem");
    *exit_code = inventory.problems.count ? EXIT_NOT_MEASURED : EXIT_OK;
    return print_either(arguments, inventory_to_json(&inventory), &out.text);
}

static const Option DEVICES_OPTIONS[] = {
    LAB_OPTION,
    {"quarantine", "DEVICE", "take a device out of service until it is readmitted", 0},
    {"readmit", "DEVICE", "end a device's quarantine", 0},
    {0},
};
static const Option DOCTOR_OPTIONS[] = {
    LAB_OPTION, {"app", "ID", "also check that this app is installed and can be dumped", 0}, {0}};

const CliCommand DEVICES_COMMAND = {
    "devices", "", "list the lab's devices, with their state and health", 0, 0, DEVICES_OPTIONS, list_devices};
const CliCommand DOCTOR_COMMAND = {
    "doctor", "", "name each problem of this host and its devices, and the cure", 0, 0, DOCTOR_OPTIONS, diagnose};
