#include "orchestrator/cli/publish.h"

#include "base/files.h"
#include "reports/documents.h"
#include "reports/html.h"

#include <unistd.h>

Error *publish_check_destination(const Arguments *arguments, const char *option) {
    const char *path = arguments_option(arguments, option);
    if (!path)
        return NULL;
    AUTO_FREE char *folder = path_folder(path), *destination = path_absolute(path);
    vector_each (operand, &arguments->operands) {
        AUTO_FREE char *input = path_absolute(*operand);
        if (string_equal(input, destination))
            return error_new(ERROR_INPUT, "--%s %s would overwrite an input", option, path);
    }
    if (folder_exists(path))
        return error_new(ERROR_INPUT, "--%s %s: that is a folder; name a file", option, path);
    TRY(folder_make(folder));
    return access(file_exists(path) ? path : folder, W_OK) == 0 ? NULL
                                                                : error_system(ERROR_INPUT, "--%s %s", option, path);
}

static Error *write_report(const Store *store, const Run *run, const char *name, const Text *content,
                           const char *copy) {
    AUTO_FREE char *path = store_run_file(store, run->id, name);
    TRY(file_replace(path, content));
    return copy ? file_replace(copy, content) : NULL;
}

Error *publish_run(const Store *store, const Run *run, const Arguments *arguments) {
    AUTO_TEXT Text html = {0}, junit = {0}, json = {0};
    AUTO_JSON json_t *document = document_of_run(run);
    AUTO_FREE char *folder = store_run_file(store, run->id, "");
    html_of_run(&html, run);
    junit_of_run(&junit, run);
    json_write(&json, document, true);
    TRY(folder_make(folder));
    TRY(write_report(store, run, "report.html", &html, arguments_option(arguments, "html")));
    TRY(write_report(store, run, "junit.xml", &junit, arguments_option(arguments, "junit")));
    return write_report(store, run, "report.json", &json, NULL);
}
