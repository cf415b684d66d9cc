/* Images, and the packages that hold them. */
#include "orchestrator/images/package.h"
#include "sandbox.h"
#include "targets.h"

static void check_header(const ImageHeader *header) {
    require(MIN(header->width, header->height) >= 1 && MAX(header->width, header->height) <= LONGEST_IMAGE_SIDE,
            "an image has a possible size");
}

bool fuzz_image(Input input) {
    ImageHeader header;
    FILE *in = fmemopen((void *)input.bytes, input.length, "r");
    bool is_read = succeeds(image_header_read(in, &header));
    fclose(in);
    if (is_read)
        check_header(&header);
    return is_read;
}

bool fuzz_resources(Input input) {
    AUTO_JSON json_t *files = json_object();
    return succeeds(resources_read_table(input.bytes, input.length, files));
}

bool fuzz_package(Input input) {
    CLEANUP(packaged_images_free) PackagedImages images = {0};
    if (!succeeds(package_list_images(sandbox_write("app.apk", input.bytes, input.length), "app.apk", &images)))
        return false;
    vector_each (image, &images)
        if (!image->problem && !image->is_other_format)
            check_header(&image->header);
    return true;
}
