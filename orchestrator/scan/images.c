/* Looking for large images. Screens are looked at only up to the end of the first iteration, which is warm-up to the
 * leak measurement, and the time is not counted as the loop's. */
#include "heap/input/load.h"
#include "heap/rules/shown_images.h"
#include "model/image_limits.h"
#include "orchestrator/scan/ignores.h"
#include "orchestrator/scan/scanner.h"
#include "reports/progress.h"

#include <math.h>
#include <unistd.h>

/* For one screen to load; and for all of them, of which the setup may take half. */
static const double LOADING_SECONDS = 2, MOST_WAITED_SECONDS = 10;

static bool is_wanted(const Scanner *scanner) {
    return !image_limits_are_off(&scanner->scenario->image_limits);
}

void images_read_dump(Scanner *scanner, Graph *graph, Walk *walk) {
    CLEANUP(image_look_free) ImageLook look = {0};
    if (is_wanted(scanner))
        shown_images_find(graph, walk, &look);
    image_survey_add(&scanner->images.survey, &look);
}

static Error *ask_screen(Scanner *scanner) {
    CLEANUP(image_look_free) ImageLook look = {0};
    const ImageWatch *images = &scanner->images;
    double left = fmax(0, MOST_WAITED_SECONDS / (scanner->measuring_from > 0 ? 1 : 2) - images->seconds);
    ImageQuery query = {scanner->page, MIN(left, LOADING_SECONDS), images->is_new_screen, !images->follows_steps};
    TRY(scanner->driver->screen->list_images(scanner->driver, &query, &look));
    image_survey_add(&scanner->images.survey, &look);
    return NULL;
}

/* This dump is not kept, and is no evidence of growth. */
static Error *dump_screen(Scanner *scanner) {
    AUTO_FREE char *path = string_format("%simages.hprof", scanner->options->file_prefix);
    AUTO_GRAPH Graph *graph = NULL;
    WITHOUT_TICK;
    strings_add(&scanner->images.dumped_pages, scanner->page);
    progress_line("  dump of the page %s, for its images", scanner->page);
    Error *error = scanner->driver->type->dump(scanner->driver, 0, path);
    error = error ? error : dump_load(path, (HprofOptions){scanner->mapping}, &graph);
    unlink(path);
    TRY(error);
    CLEANUP(walk_free) Walk walk = walk_graph(graph, (Without){0});
    images_read_dump(scanner, graph, &walk);
    return NULL;
}

static bool needs_dump(const Scanner *scanner) {
    return scanner->scenario->dumps_pages && scanner->connected && !scanner->driver->why_no_dumps && scanner->page &&
           !scanner->driver->in_background && !strings_contain(&scanner->images.dumped_pages, scanner->page);
}

Error *images_look(Scanner *scanner) {
    const ScreenType *screen = scanner->driver->screen;
    if (!screen || !is_wanted(scanner) || (!screen->list_images && !needs_dump(scanner)))
        return NULL;
    double began = deadline_in(0).at;
    Error *error = screen->list_images ? ask_screen(scanner) : dump_screen(scanner);
    double spent = deadline_in(0).at - began;
    scanner->images.seconds += spent;
    scanner->images.is_new_screen = false;
    scanner->measuring_from += scanner->measuring_from > 0 ? spent : 0;
    if (!error || error->kind == ERROR_INTERRUPTED)
        return error;
    /* Whatever is wrong with the target, the next step will meet it too. */
    if (!scanner->images.trouble)
        scanner->images.trouble = string_until(error->message, "\n");
    error_free(error);
    return NULL;
}

/* Just before a screen is left, it has its label, and all that the steps have waited for. */
Error *images_before_step(Scanner *scanner, const Step *step) {
    if (!scanner->images.follows_steps || step->kind == STEP_ASSERT || step->kind == STEP_SETTLE)
        return NULL;
    TRY(images_look(scanner));
    scanner->images.is_new_screen =
        step_can_navigate(step) || step->kind == STEP_LAUNCH_APP || step->kind == STEP_EVALUATE;
    return NULL;
}

Error *images_stop_following(Scanner *scanner) {
    bool was_following = scanner->images.follows_steps;
    scanner->images.follows_steps = false;
    return was_following ? images_look(scanner) : NULL;
}

void images_conclude(Scanner *scanner) {
    Scan *scan = scanner->scan;
    Findings found = {0};
    scan->image_coverage.limits = scanner->scenario->image_limits;
    image_survey_judge(&scanner->images.survey, &scan->image_coverage, &scan->images, &found);
    vector_each (finding, &found)
        finding->ignored = string_copy(ignores_reason(finding, (void *)scanner->scenario));
    findings_move(&found, &scan->findings);
    findings_sort(&scan->findings);
    scan->image_coverage.has_gap |= scanner->images.trouble != NULL;
    if (scanner->images.trouble)
        strings_addf(&scan->warnings, "a screen's images could not be read: %s", scanner->images.trouble);
}

void images_free(ImageWatch *images) {
    image_survey_free(&images->survey);
    strings_free(&images->dumped_pages);
    free(images->trouble);
}
