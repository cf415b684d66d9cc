#include "scenarios/lab.h"

#include "base/files.h"
#include "base/secrets.h"
#include "scenarios/lab_parts.h"

#include <unistd.h>

enum { LARGEST_COUNT = 1000 };

static const char *const PLATFORMS[] = {"web", "android", "harmony", NULL};

const char *platform_name(Platform platform) {
    return platform == PLATFORM_PROCESS ? NULL : PLATFORMS[platform - PLATFORM_WEB];
}

/* A grid's key often stands in its URL. */
Error *read_endpoint(const Reading *reading, const Yaml *node, char **url) {
    if (!node)
        return NULL;
    TRY(read_url(reading, node, url));
    TRY(read_fixed(reading, node, url));
    while (string_ends(*url, "/"))
        (*url)[strlen(*url) - 1] = '\0';
    secrets_add_from_url(*url);
    return NULL;
}

Error *read_size(const Reading *reading, const Yaml *node, double *bytes) {
    AUTO_FREE char *text = NULL;
    TRY(read_fixed(reading, node, &text));
    return !text || units_parse_bytes(text, bytes)
               ? NULL
               : yaml_error(node, "expected a size such as 1GB, not \"%.80s\"", text);
}

/* A program's name is looked up on PATH; a path counts from the file's folder. */
static Error *read_program(const Reading *reading, const Lab *lab, const Yaml *node, char **program) {
    TRY(read_fixed(reading, node, program));
    if (node && strchr(*program, '/'))
        string_replace(program, path_join(lab->folder, *program));
    return NULL;
}

static Error *name_device(const Lab *lab, const Yaml *node, LabDevice *device) {
    if (!device->serial)
        device->serial =
            string_copy(device->connect ? device->connect : json_get_text(device->capabilities, "appium:udid"));
    if (device->platform == PLATFORM_WEB ? !device->name : !device->serial && !(device->webdriver && device->name))
        return yaml_error(node, "this device needs %s",
                          device->platform == PLATFORM_WEB || device->webdriver ? "\"name\""
                                                                                : "\"serial\" or \"connect\"");
    if (!device->name)
        device->name = string_copy(device->serial);
    vector_each (other, &lab->devices)
        if (other != device && (string_equal(other->name, device->name) || string_equal(other->serial, device->serial)))
            return yaml_error(node, "%s is listed twice", device->name);
    return NULL;
}

static Error *read_device(const Reading *reading, const Yaml *node, Lab *lab) {
    const char *const *keys[] = {WORDS("webdriver", "capabilities", "browser"),
                                 WORDS("serial", "connect", "webdriver", "capabilities"), WORDS("serial")};
    size_t platform = PLATFORM_ANDROID - PLATFORM_WEB;
    const Yaml *capabilities = yaml_get(node, "capabilities");
    TRY(read_choice(reading, yaml_get(node, "platform"), "platform", PLATFORMS, &platform));
    TRY(read_keys_of_both(node, "a device", WORDS("name", "platform", "labels", "model", "api"), keys[platform]));
    vector_push(&lab->devices, (LabDevice){.platform = (Platform)(PLATFORM_WEB + platform)});
    LabDevice *device = vector_last(&lab->devices);
    TRY(read_fixed(reading, yaml_get(node, "name"), &device->name));
    TRY(read_fixed(reading, yaml_get(node, "serial"), &device->serial));
    TRY(read_fixed(reading, yaml_get(node, "model"), &device->model));
    TRY(read_integer(reading, yaml_get(node, "api"), 1, LARGEST_COUNT, &device->api));
    TRY(read_name_list(reading, yaml_get(node, "labels"), &device->labels));
    TRY(read_fixed(reading, yaml_get(node, "connect"), &device->connect));
    TRY(read_program(reading, lab, yaml_get(node, "browser"), &device->browser));
    TRY(read_endpoint(reading, yaml_get(node, "webdriver"), &device->webdriver));
    if (capabilities && capabilities->kind != YAML_MAP)
        return yaml_error(capabilities, "capabilities needs names with values");
    if (capabilities)
        TRY(read_json(reading, capabilities, &device->capabilities));
    return name_device(lab, node, device);
}

static Error *read_farm(const Reading *reading, const Yaml *node, Lab *lab) {
    const Yaml *url, *token;
    TRY(read_keys(node, "a farm", WORDS("stf", "token", "labels")));
    TRY(read_required(node, "a farm", "stf", &url));
    TRY(read_required(node, "a farm", "token", &token));
    vector_push(&lab->farms, (Farm){0});
    Farm *farm = vector_last(&lab->farms);
    TRY(read_endpoint(reading, url, &farm->url));
    TRY(read_name_list(reading, yaml_get(node, "labels"), &farm->labels));
    return read_secret_source(reading, token, &farm->token);
}

static Error *read_account(const Reading *reading, const char *pool, const Yaml *node, Lab *lab) {
    const Yaml *user, *password = yaml_get(node, "password");
    TRY(read_keys(node, "an account", WORDS("user", "password")));
    TRY(read_required(node, "an account", "user", &user));
    vector_push(&lab->accounts, (Account){.pool = string_copy(pool)});
    Account *account = vector_last(&lab->accounts);
    TRY(read_fixed(reading, user, &account->user));
    return password ? read_secret_source(reading, password, &account->password) : NULL;
}

static Error *read_inventory(const Reading *reading, const Yaml *root, Lab *lab) {
    const Yaml *devices = yaml_get(root, "devices"), *farms = yaml_get(root, "farms"),
               *accounts = yaml_get(root, "accounts");
    TRY(read_list(devices, "devices"));
    for (size_t i = 0; devices && i < devices->entries.count; i++)
        TRY(read_device(reading, devices->entries.items[i].value, lab));
    TRY(read_list(farms, "farms"));
    for (size_t i = 0; farms && i < farms->entries.count; i++)
        TRY(read_farm(reading, farms->entries.items[i].value, lab));
    if (yaml_is_null(accounts))
        return NULL;
    if (accounts->kind != YAML_MAP)
        return yaml_error(accounts, "accounts needs pools, such as \"premium: [{user: ada}]\"");
    vector_each (pool, &accounts->entries) {
        TRY(read_list(pool->value, "accounts"));
        vector_each (entry, &pool->value->entries)
            TRY(read_account(reading, pool->key->text, entry->value, lab));
    }
    return NULL;
}

static Error *read_rules(const Reading *reading, const Yaml *root, Lab *lab) {
    const Yaml *health = yaml_get(root, "health"), *quarantine = yaml_get(root, "quarantine"),
               *lease = yaml_get(root, "lease");
    int64_t temperature = (int64_t)lab->most_temperature;
    TRY(read_keys(health, "health", WORDS("battery", "temperature", "space")));
    AUTO_FREE char *battery = NULL;
    TRY(read_fixed(reading, yaml_get(health, "battery"), &battery));
    if (battery && !units_parse_ratio(battery, &lab->least_battery))
        return yaml_error(yaml_get(health, "battery"), "expected a share such as 20%%, not \"%.80s\"", battery);
    TRY(read_integer(reading, yaml_get(health, "temperature"), 1, LARGEST_COUNT, &temperature));
    lab->most_temperature = (double)temperature;
    TRY(read_size(reading, yaml_get(health, "space"), &lab->least_space));
    TRY(read_keys(quarantine, "quarantine", WORDS("after", "for")));
    TRY(read_integer(reading, yaml_get(quarantine, "after"), 1, LARGEST_COUNT, &lab->quarantine_after));
    TRY(read_duration(reading, yaml_get(quarantine, "for"), 0, &lab->quarantine_seconds));
    TRY(read_keys(lease, "lease", WORDS("expires", "wait", "reconnect")));
    TRY(read_duration(reading, yaml_get(lease, "expires"), 1, &lab->lease_seconds));
    TRY(read_duration(reading, yaml_get(lease, "wait"), 0, &lab->wait_seconds));
    return read_duration(reading, yaml_get(lease, "reconnect"), 0, &lab->reconnect_seconds);
}

static Error *read_lab(const Reading *reading, const Yaml *root, Lab *lab) {
    TRY(read_keys(root, "the lab",
                  WORDS("devices", "farms", "accounts", "discover", "adb", "hdc", "browser", "health", "quarantine",
                        "lease", "plans", "queue", "service", "database", "storage", "retention", "tickets", "chat",
                        "field")));
    TRY(read_fixed(reading, yaml_get(root, "adb"), &lab->adb));
    if (lab->adb && !(string_number_after(strrchr(lab->adb, ':'), ":") > 0))
        return yaml_error(yaml_get(root, "adb"), "expected the adb server's address, such as 127.0.0.1:5037");
    TRY(read_program(reading, lab, yaml_get(root, "hdc"), &lab->hdc));
    TRY(read_program(reading, lab, yaml_get(root, "browser"), &lab->browser));
    TRY(read_flag(reading, yaml_get(root, "discover"), &lab->discovers));
    TRY(read_rules(reading, root, lab));
    TRY(read_service(reading, root, lab));
    TRY(read_plans(reading, yaml_get(root, "plans"), lab));
    TRY(read_notices(reading, root, lab));
    TRY(read_field(reading, yaml_get(root, "field"), lab));
    return read_inventory(reading, root, lab);
}

/* The same variables that the adb command reads. */
static char *default_adb_server(void) {
    const char *socket = string_after(getenv("ADB_SERVER_SOCKET"), "tcp:"),
               *host = getenv("ANDROID_ADB_SERVER_ADDRESS");
    const char *port = socket ? socket : getenv("ANDROID_ADB_SERVER_PORT");
    if (socket && strchr(socket, ':'))
        return string_copy(socket);
    return string_format("%s:%s", host && *host ? host : "127.0.0.1", port && *port ? port : "5037");
}

Error *lab_load(const char *path, const Variables *overrides, Lab *lab) {
    *lab = (Lab){
        .file = string_copy(path),
        .folder = path_folder(path ? path : "lab.yaml"),
        .adb = default_adb_server(),
        .hdc = string_copy("hdc"),
        .discovers = true,
        .least_battery = 0.2,
        .most_temperature = 45,
        .least_space = 1 << 30,
        .quarantine_after = 3,
        .quarantine_seconds = 1800,
        .lease_seconds = 300,
        .wait_seconds = 600,
        .reconnect_seconds = 30,
        .retention = {30 * 86400, 20.0 * (1 << 30), 512 << 20},
        .queue = {sysconf(_SC_NPROCESSORS_ONLN), 2, 60, 6 * 3600, 3 * 3600},
        .field = {0.85, 750, 256 << 20, 30 * 86400, 100, 5, 3},
    };
    if (!path)
        return NULL;
    CLEANUP(document_free) Document document = {0};
    TRY(document_load(path, &document));
    if (document.roots.count > 1)
        return yaml_error(document.roots.items[1], "a file holds one lab; this is a second part after \"---\"");
    return read_lab(&(Reading){.fixed = *overrides, .known = *overrides}, document.roots.items[0], lab);
}

void lab_free(Lab *lab) {
    vector_each (device, &lab->devices) {
        char *texts[] = {device->name,    device->serial,    device->model,
                         device->connect, device->webdriver, device->browser};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            free(texts[i]);
        strings_free(&device->labels);
        json_decref(device->capabilities);
    }
    vector_each (farm, &lab->farms) {
        free(farm->url);
        secret_free(&farm->token);
        strings_free(&farm->labels);
    }
    vector_each (account, &lab->accounts) {
        free(account->pool);
        free(account->user);
        secret_free(&account->password);
    }
    char *texts[] = {lab->file,          lab->folder,         lab->adb,
                     lab->hdc,           lab->browser,        lab->database,
                     lab->listen,        lab->public_url,     lab->storage.folder,
                     lab->storage.url,   lab->storage.region, lab->storage.key,
                     lab->storage.secret};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    vector_free(&lab->devices);
    vector_free(&lab->farms);
    vector_free(&lab->accounts);
    vector_each (plan, &lab->plans)
        lab_plan_free(plan);
    vector_free(&lab->plans);
    lab_notices_free(lab);
    lab_field_free(&lab->field);
    *lab = (Lab){0};
}
