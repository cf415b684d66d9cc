/* The images of a page: their pixels and views from a script, their types and file sizes from the browser. */
#include "device-pool/web/web.h"

#include <math.h>

extern const char EMBEDDED_IMAGES_JS[];

static const double QUIET_SECONDS = 0.15, PAUSE_SECONDS = 0.01;

void web_note_request(Web *web, const char *method, const json_t *parameters) {
    const char *id = json_view_text(parameters, "requestId");
    if (string_among(method, WORDS("Network.loadingFinished", "Network.loadingFailed")))
        json_object_del(web->requests, id);
    else if (string_equal(method, "Network.requestWillBeSent") &&
             string_among(json_get_text(parameters, "type"), WORDS("Fetch", "XHR", "Script", "Stylesheet")))
        json_object_set_new(web->requests, id, json_true());
}

/* The browser is to keep no bodies, and nothing at all once the leak measurement begins. */
static Error *follow_requests(Web *web, bool follows) {
    json_decref(web->requests);
    web->requests = follows ? json_object() : NULL;
    if (!web->inspector || web->follows_requests == follows)
        return NULL;
    web->follows_requests = follows;
    return follows ? web_call(web, "Network.enable",
                              json_pack("{s:i, s:i}", "maxTotalBufferSize", 0, "maxResourceBufferSize", 0), NULL)
                   : web_call(web, "Network.disable", NULL, NULL);
}

/* A screen often asks for its data first, and only then for the images that the data names. */
static Error *await_quiet(const Web *web, bool is_new_screen, Deadline deadline, bool *is_early) {
    for (Deadline quiet = deadline_in(is_new_screen ? QUIET_SECONDS : 0);;) {
        quiet = json_object_size(web->requests) ? deadline_in(QUIET_SECONDS) : quiet;
        *is_early = !deadline_passed(quiet);
        if (!*is_early || deadline_passed(deadline))
            return NULL;
        TRY(wait_seconds(PAUSE_SECONDS));
    }
}

/* Unlike the page's own timings, these cover other origins and local files. */
static void index_resources(const json_t *tree, json_t *by_url) {
    json_each (resource, json_object_get(tree, "resources"))
        json_object_set(by_url, json_view_text(resource, "url"), (json_t *)resource);
    json_each (frame, json_object_get(tree, "childFrames"))
        index_resources(frame, by_url);
}

/* A vector image has no pixels of its own. */
static bool is_vector(const json_t *listed, const json_t *resource) {
    return string_starts(json_view_text(listed, "type"), "image/svg") ||
           string_starts(json_view_text(resource, "mimeType"), "image/svg") ||
           (!resource && string_ends(json_view_text(listed, "name"), ".svg"));
}

static Error *list_images(Web *web, const ImageQuery *query, ImageLook *look) {
    Deadline deadline = deadline_in(query->patience);
    TRY(await_quiet(web, query->is_new_screen, deadline, &look->is_early));
    AUTO_JSON json_t *seen = NULL, *tree = NULL, *resources = json_object();
    AUTO_FREE char *script =
        string_format("%s(%.0f)", EMBEDDED_IMAGES_JS, fmax(0, deadline.at - deadline_in(0).at) * 1000);
    TRY(web_evaluate(web, script, &seen));
    if (json_array_size(json_object_get(seen, "images")))
        TRY(error_forgive(web_call(web, "Page.getResourceTree", NULL, &tree)));
    index_resources(json_object_get(tree, "frameTree"), resources);
    const char *page = strings_add_once(&look->pages, query->page ? query->page : json_view_text(seen, "page"));
    json_each (listed, json_object_get(seen, "images")) {
        const json_t *resource = json_object_get(resources, json_view_text(listed, "url"));
        if (is_vector(listed, resource))
            continue;
        ShownImage image = image_from_json(listed);
        string_replace(&image.page, string_copy(page));
        if (!isnan(image.width) && json_get_number(resource, "contentSize") > 0)
            image.file_bytes = json_get_number(resource, "contentSize");
        vector_push(&look->images, image);
    }
    return NULL;
}

Error *web_list_images(Driver *driver, const ImageQuery *query, ImageLook *look) {
    Web *web = (Web *)driver;
    Error *error = web->is_loaded && !web->is_hidden ? list_images(web, query, look) : NULL;
    Error *unfollowed = follow_requests(web, !query->is_last);
    error_free(error ? unfollowed : NULL);
    return error ? error : unfollowed;
}
