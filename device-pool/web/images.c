/* The images of a page: their pixels and views from a script, their types and file sizes from the browser. */
#include "device-pool/web/web.h"

#include <math.h>

extern const char EMBEDDED_IMAGES_JS[];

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

Error *web_list_images(Driver *driver, const char *page, double patience, ImageLook *look) {
    Web *web = (Web *)driver;
    AUTO_JSON json_t *seen = NULL, *tree = NULL, *resources = json_object();
    AUTO_FREE char *script = string_format("%s(%.0f)", EMBEDDED_IMAGES_JS, patience * 1000);
    if (!web->is_loaded || web->is_hidden)
        return NULL;
    TRY(web_evaluate(web, script, &seen));
    if (json_array_size(json_object_get(seen, "images")))
        TRY(error_forgive(web_call(web, "Page.getResourceTree", NULL, &tree)));
    index_resources(json_object_get(tree, "frameTree"), resources);
    page = strings_add_once(&look->pages, page ? page : json_view_text(seen, "page"));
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
