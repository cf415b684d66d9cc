/* `images`: the oversized images in a folder or a package. */
#include "reports/images.h"
#include "base/escape.h"
#include "base/files.h"
#include "orchestrator/cli/copies.h"
#include "orchestrator/cli/image_option.h"
#include "orchestrator/cli/setting.h"
#include "orchestrator/images/audit.h"
#include "orchestrator/triage/triage.h"
#include "reports/documents.h"

#include <math.h>

static Error *read_options(const Arguments *arguments, Audit *audit) {
    const char *density = arguments_option(arguments, "density");
    TRY(density ? error_prefix(density_parse(density, &audit->density), "--density") : NULL);
    TRY(arguments_image_limits(arguments, &audit->limits));
    if (isinf(audit->limits.pixels) && isinf(audit->limits.file_bytes))
        return error_new(ERROR_INPUT, "with the limits pixels and file both off, no packaged image can be large");
    return copies_check_destination(arguments, "html");
}

static char *spell_command(const Arguments *arguments) {
    Text line = {0};
    text_add(&line, "leaklab images ");
    escape_shell(&line, arguments->operands.items[0]);
    vector_each (option, &arguments->options) {
        if (string_among(option->name, WORDS("density", "image-limit"))) {
            text_addf(&line, " --%s ", option->name);
            escape_shell(&line, option->value);
        }
    }
    return text_take(&line);
}

/* app-2.4.apk can show that an image of app-2.3.apk is gone; another folder's package cannot. */
static char *venue_of(const char *path) {
    AUTO_FREE char *absolute = path_absolute(path);
    const char *name = path_name(absolute);
    Text venue = {0};
    text_addf(&venue, "images in %.*s", (int)(name - absolute), absolute);
    while (*name) {
        size_t digits = strspn(name, "0123456789");
        bool is_version = digits && name[digits] == '.' && strspn(name + digits + 1, "0123456789");
        text_add_bytes(&venue, is_version ? "*" : name, 1);
        name += is_version ? strspn(name, "0123456789.") : 1;
    }
    return text_take(&venue);
}

static Error *keep(const Arguments *arguments, const Scan *scan, Run *run) {
    CLEANUP(setting_close) Setting setting = {0};
    TRY(setting_open(arguments, &setting));
    TRY(setting_open_store(&setting));
    TRY(audit_store(setting.store, scan, run));
    AUTO_FREE char *folder = store_run_file(setting.store, run->id, ""),
                   *venue = venue_of(arguments->operands.items[0]),
                   *round = string_format("run:%lld", (long long)run->id);
    TRY(copies_write(folder, arguments));
    return arguments_option(arguments, "no-issues")
               ? NULL
               : triage_scan_alone(&(Sighting){setting.store, {"", venue, ""}, round, run->id, scan});
}

static Error *list_images(const Arguments *arguments, ExitCode *exit_code) {
    const char *path = arguments->operands.items[0];
    CLEANUP(audit_free) Audit audit = {DEFAULT_IMAGE_LIMITS, DEFAULT_DENSITY};
    CLEANUP(run_free) Run run = {0};
    TRY(read_options(arguments, &audit));
    TRY(package_list_images(path, path, &audit.images));
    CLEANUP(scan_free) Scan scan = audit_to_scan(&audit, path);
    scan.rerun = spell_command(arguments);
    TRY(keep(arguments, &scan, &run));
    *exit_code = exit_code_of(scan.verdict);
    json_t *document = document_new();
    json_put_text(document, "path", path);
    json_put_text(document, "reason", scan.reason);
    json_object_update_new(document, audit_to_json(&audit, arguments_option(arguments, "all")));
    json_object_set_new(document, "run", json_integer(run.id));
    json_put_text(document, "report", run.report);
    Terminal out = terminal_for_stdout();
    images_terminal_listing(&out, document);
    return print_either(arguments, document, &out.text);
}

static const Option OPTIONS[] = {
    {"density", "DPI", "of the screen that decodes them, as a number or a name (default: xxhdpi)", 0},
    IMAGE_LIMIT_OPTION,
    {"all", NULL, "list every image, not only the large ones", 0},
    LAB_OPTION,
    NO_ISSUES_OPTION,
    HTML_OPTION,
    {0},
};

const CliCommand IMAGES_COMMAND = {"images", "DIR|APK|AAB|HAP", "list the packaged images that are too large", 1, 1,
                                   OPTIONS,  list_images};
