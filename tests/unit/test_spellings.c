/* Scenarios and lab.yaml as people and their editors write them: the same values, or a message with the cause. */
#include "testing.h"

#include "base/files.h"
#include "scenarios/lab.h"

#include <iconv.h>

typedef Error *Describer(const char *path, Text *out);

typedef struct {
    const char *clean, *other; /* a part of the file, and another way to write it */
    const char *cause;         /* NULL where both mean the same */
} Rewording;

static const char SCENARIO[] = "name: Größe 播放器 🎵\n"
                               "target:\n"
                               "  kind: node\n"
                               "  command: [node, my app.js]\n"
                               "build: |\n"
                               "  make\n"
                               "  make install\n"
                               "iterations: 1000\n"
                               "time_limit: 90s\n"
                               "dumps: {high_water: 0.85, default_triggers: false}\n"
                               "budgets: {pss: 1610612736}\n"
                               "loop:\n"
                               "  - http: {get: 'http://127.0.0.1/', timeout: 10s}\n"
                               "  - http: {get: 'http://127.0.0.1/', timeout: 5s}\n"
                               "  - runFlow: mein Ablauf ü.yaml\n";
static const char FLOW[] = "- send: 再生\n";
static const char LAB[] = "discover: false\n"
                          "devices:\n"
                          "  - {name: Gerät 一, serial: 0123, labels: [daily]}\n"
                          "  - {name: second, serial: 1e5, labels: [daily]}\n"
                          "health: {battery: 0.85, space: 1610612736}\n"
                          "lease: {wait: 90s}\n"
                          "queue: {slots: 4}\n"
                          "plans:\n"
                          "  daily:\n"
                          "    repo: git@example.com:my app.git\n"
                          "    schedule: 0 2 * * *\n";

static Error *describe_scenario(const char *path, Text *out) {
    CLEANUP(scenario_free) Scenario scenario = {0};
    TRY(scenario_load(path, &(Variables){0}, &scenario));
    text_addf(out, "%s|%s|%lld|%g|%g|%d|%.0f", scenario.name, scenario.build, (long long)scenario.iterations,
              scenario.time_limit, scenario.high_water, scenario.default_triggers, scenario.budgets[METRIC_PSS]);
    vector_each (word, &scenario.target.command.words)
        text_addf(out, "|%s", *word);
    vector_each (step, &scenario.loop)
        text_addf(out, "|%s %g %s", step->name, step->timeout, step->steps.count ? step->steps.items[0].text : "");
    return NULL;
}

static Error *describe_lab(const char *path, Text *out) {
    CLEANUP(lab_free) Lab lab = {0};
    TRY(lab_load(path, &(Variables){0}, &lab));
    text_addf(out, "%d|%g|%.0f|%g|%lld", lab.discovers, lab.least_battery, lab.least_space, lab.wait_seconds,
              (long long)lab.queue.slots);
    vector_each (device, &lab.devices)
        text_addf(out, "|%s %s %zu", device->name, device->serial, device->labels.count);
    vector_each (plan, &lab.plans)
        text_addf(out, "|%s %llx", plan->repo, (unsigned long long)plan->cron.hours);
    return NULL;
}

static char *replaced(const char *text, const char *part, const char *other) {
    Text out = {0};
    assert_non_null(strstr(text, part));
    for (const char *at; (at = strstr(text, part)); text = at + strlen(part))
        text_addf(&out, "%.*s%s", (int)(at - text), text, other);
    text_add(&out, text);
    return text_take(&out);
}

static void save(const char *path, const char *mark, const char *text, const char *encoding) {
    AUTO_FREE char *marked = string_format("%s%s", mark, text);
    char encoded[4096], *in = marked, *out = encoded;
    size_t left = strlen(marked), room = sizeof encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    assert_int_equal(left, 0);
    assert_ok(file_replace(path, &(Text){encoded, sizeof encoded - room}));
}

/* The values, or the message. */
static char *outcome(Describer *describe, const char *mark, const char *text, const char *encoding) {
    AUTO_FREE char *scratch = NULL;
    assert_ok(folder_scratch(&scratch));
    AUTO_FREE char *folder = path_join(scratch, "Meine Prüfungen (2)"), *path = path_join(folder, "a b.yaml"),
                   *flow = path_join(folder, "mein Ablauf ü.yaml");
    Text values = {0};
    assert_ok(folder_make(folder));
    save(path, mark, text, encoding);
    save(flow, mark, FLOW, encoding);
    AUTO_ERROR Error *error = describe(path, &values);
    text_add(&values, error ? error->message : "");
    folder_remove(scratch);
    return text_take(&values);
}

static void assert_names(char *message, const char *cause) {
    assert_non_null(strstr(message, "a b.yaml:"));
    assert_fails_with(error_new(ERROR_INPUT, "%s", message), cause);
    free(message);
}

static void check_encodings(Describer *describe, const char *clean, const char *expected) {
    AUTO_FREE char *windows = replaced(clean, "\n", "\r\n");
    assert_made(outcome(describe, "", clean, "UTF-8"), expected);
    assert_made(outcome(describe, "", windows, "UTF-8"), expected);
    for (const char *const *encoding = WORDS("UTF-8", "UTF-16LE", "UTF-16BE"); *encoding; encoding++)
        assert_made(outcome(describe, "\uFEFF", windows, *encoding), expected);
    for (const char *const *encoding = WORDS("UTF-16LE", "UTF-32", "WINDOWS-1252//TRANSLIT", "GB18030"); *encoding;
         encoding++)
        assert_names(outcome(describe, "", clean, *encoding), "save the file as UTF-8");
}

static void check_rewordings(Describer *describe, const char *clean, const Rewording *rewordings) {
    AUTO_FREE char *expected = outcome(describe, "", clean, "UTF-8");
    for (; rewordings->clean; rewordings++) {
        AUTO_FREE char *text = replaced(clean, rewordings->clean, rewordings->other);
        if (rewordings->cause)
            assert_names(outcome(describe, "", text, "UTF-8"), rewordings->cause);
        else
            assert_made(outcome(describe, "", text, "UTF-8"), expected);
    }
}

TEST(a_scenario_in_any_encoding) {
    check_encodings(describe_scenario, SCENARIO,
                    "Größe 播放器 🎵|make\nmake install\n|1000|90|0.85|0|1610612736|node|my app.js|http 10 |http 5 |"
                    "runFlow 0 再生");
}

TEST(a_lab_in_any_encoding) {
    check_encodings(describe_lab, LAB,
                    "0|0.85|1610612736|90|4|Gerät 一 0123 1|second 1e5 1|git@example.com:my app.git 4");
}

TEST(a_scenario_in_other_words) {
    check_rewordings(describe_scenario, SCENARIO,
                     (Rewording[]){{"1000", "\"1000\""},
                                   {"90s", "1m30s"},
                                   {"90s", "1m 30s"},
                                   {"90s", "'1.5 min'"},
                                   {"0.85", "85%"},
                                   {"0.85", "\"85 %\""},
                                   {"1610612736", "1.5 GB"},
                                   {"1610612736", "1536mb"},
                                   {"false", "False"},
                                   {"{get: 'http://127.0.0.1/', timeout: 10s}\n  - http: {get: 'http://127.0.0.1/',",
                                    "&first {get: 'http://127.0.0.1/', timeout: 10s}\n  - http: {<<: *first,"},
                                   {"name:", "%YAML 1.1\n---\nname:"},
                                   {"90s", "90", "a time with its unit"},
                                   {"1000", "1,000", "a whole number"},
                                   {"0.85", "85", "not \"85\""},
                                   {"1610612736", "'1,5 GB'", "not \"1,5 GB\""},
                                   {"false", "no", "true or false"},
                                   {"  kind", "\tkind", "not tabs"},
                                   {"name:", "```yaml\nname:", "belong to Markdown"},
                                   {0}});
}

TEST(a_lab_in_other_words) {
    check_rewordings(describe_lab, LAB,
                     (Rewording[]){{"slots: 4", "slots: '4'"},
                                   {"0.85", "85%"},
                                   {"1610612736", "1.5 GB"},
                                   {"90s", "\"90 s\""},
                                   {"0 2 * * *", "\"0  2 * * *\" # at night"},
                                   {"{name: Gerät 一, serial: 0123, labels: [daily]}\n  - {name: second, serial: 1e5, "
                                    "labels: [daily]}",
                                    "&a {name: Gerät 一, serial: 0123, labels: daily}\n  - {name: second, serial: 1e5, "
                                    "<<: [*a]}"},
                                   {"90s", "90", "a time with its unit"},
                                   {"0.85", "85", "not \"85\""},
                                   {0}});
}

RUN_TESTS(CASE(a_scenario_in_any_encoding), CASE(a_lab_in_any_encoding), CASE(a_scenario_in_other_words),
          CASE(a_lab_in_other_words))
