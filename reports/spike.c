#include "reports/spike.h"

#include "base/escape.h"
#include "reports/terminal.h"

char *spike_sentence(const json_t *spike) {
    const char *page = json_view_text(spike, "page");
    return string_format(
        "%lld of %lld users of %s%s%s ran short of memory, threads or descriptors within an hour; %.1f%% is usual",
        (long long)json_get_integer(spike, "troubled"), (long long)json_get_integer(spike, "users"),
        json_view_text(spike, "app"), *page ? " on the page " : "", page, 100 * json_get_number(spike, "usual"));
}

char *spike_path(const json_t *spike) {
    Text path = {0};
    text_add(&path, "/memory?app=");
    escape_url(&path, json_view_text(spike, "app"));
    text_add(&path, "&page=");
    escape_url(&path, json_view_text(spike, "page"));
    return text_take(&path);
}

char *spike_text(const json_t *spike, const char *lab_url) {
    AUTO_FREE char *sentence = spike_sentence(spike), *path = spike_path(spike);
    Terminal out = {0};
    terminal_put(&out, STYLE_PLAIN, "leaklab spike: %s.\n", sentence);
    if (json_get_integer(spike, "job"))
        terminal_put(&out, STYLE_PLAIN, "Job %lld runs the scenarios for it.\n",
                     (long long)json_get_integer(spike, "job"));
    else
        text_add(&out.text, "No scenario was queued: give the app a plan under field.apps in lab.yaml.\n");
    if (lab_url)
        terminal_put(&out, STYLE_PLAIN, "%s%s\n", lab_url, path);
    return text_take(&out.text);
}
