#include "orchestrator/history/builds.h"

#include "base/files.h"
#include "base/secrets.h"
#include "base/sha1.h"
#include "base/waiting.h"
#include "orchestrator/scan/scan.h"
#include "reports/progress.h"

/* Scenarios that build alike share a checkout. */
static char *variant_of(const Scenario *scenario, const char *place) {
    AUTO_STRINGS Strings parts = {0};
    const char *lines[] = {scenario->build, scenario->fetch};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        char *line = variables_expand_for_shell(&scenario->variables, lines[i] ? lines[i] : "", &parts);
        vector_push(&parts, line);
    }
    if (scenario->build || scenario->fetch)
        strings_addf(&parts, "%s %s %s", place, scenario->files_digest,
                     scenario->late_variables.count ? scenario->digest : "");
    AUTO_FREE char *all = strings_join(&parts, "\n");
    secrets_redact(&all);
    return sha1_brief(all, strlen(all));
}

static bool fetch_or_build(const Scenario *scenario, Scan *failed) {
    if (scenario->fetch) {
        Scenario fetching = *scenario;
        fetching.build = scenario->fetch;
        if (scan_build(&fetching, failed) || !scenario->build || interrupt_seen())
            return !*failed->reason;
        progress_line("  no ready build could be fetched");
        scan_free(failed);
    }
    return scan_build(scenario, failed);
}

Error *build_open(const Repository *repository, const char *commit, const char *place, const Scenario *scenario,
                  bool rebuilds, Build *build, Scan *failed) {
    AUTO_FREE char *variant = variant_of(scenario, place);
    *build = (Build){*scenario};
    build->scenario.folder = NULL;
    *failed = (Scan){0};
    Error *error = checkout_open(repository, commit, variant, &build->checkout);
    if (error && error->kind == ERROR_FAILED) {
        *failed = scan_skipped(scenario, error->message);
        return error_forgive(error);
    }
    TRY(error);
    build->scenario.folder = *place ? path_join(build->checkout.root, place) : string_copy(build->checkout.root);
    TRY(folder_make(build->scenario.folder)); /* the scenario may be younger than the commit */
    setenv("LEAKLAB_COMMIT", commit, true);
    /* Where the target does not run from the checkout, its build is what deploys it. */
    bool is_needed = rebuilds || !build->checkout.is_built || !target_runs_from_folder(&scenario->target);
    if (is_needed && !fetch_or_build(&build->scenario, failed))
        return NULL;
    scan_free(failed);
    return checkout_ready(&build->checkout);
}

static void shorten(char **file, const char *root) {
    const char *inside = *file ? path_inside(path_without_scheme(*file), root) : NULL;
    if (inside)
        string_replace(file, string_copy(inside));
}

static void shorten_path(Path *path, const char *root) {
    vector_each (step, path)
        shorten(&step->file, root);
}

static void shorten_stack(Stack *stack, const char *root) {
    vector_each (frame, stack) {
        shorten(&frame->file, root);
        shorten(&frame->module, root);
    }
}

void build_shorten_paths(const Build *build, Findings *findings) {
    AUTO_FREE char *root = path_absolute(build->checkout.root);
    vector_each (finding, findings) {
        shorten_path(&finding->path, root);
        vector_each (path, &finding->other_paths)
            shorten_path(path, root);
        shorten_stack(&finding->stack, root);
        shorten_stack(&finding->script_stack, root);
    }
}

void build_close(Build *build) {
    checkout_close(&build->checkout);
    string_replace(&build->scenario.folder, NULL);
    unsetenv("LEAKLAB_COMMIT");
}
