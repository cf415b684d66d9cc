#include "model/image_survey.h"

#include <math.h>

void image_look_free(ImageLook *look) {
    strings_free(&look->pages);
    vector_each (image, &look->images)
        image_free(image);
    vector_free(&look->images);
}

static double view_pixels(const ShownImage *image) {
    return fmax(0, image->view_width * image->view_height);
}

/* Equal images in equal views are told apart by their number within the look. */
static char *key_of(const ShownImage *image, Names *of_look) {
    AUTO_FREE char *levels = strings_join(&image->hierarchy, "<");
    AUTO_FREE char *what =
        image->name ? string_copy(image->name) : string_format("%.0f %.0f", image->width, image->height);
    for (size_t number = 0;; number++) {
        char *key = string_format("%s\n%s\n%s\n%zu", image->page, levels, what, number);
        if (names_find(of_look, key) == NONE) {
            names_intern(of_look, key);
            return key;
        }
        free(key);
    }
}

void image_survey_add(ImageSurvey *survey, const ImageLook *look) {
    CLEANUP(names_free) Names of_look = {0};
    survey->all.is_early |= look->is_early;
    vector_each (page, &look->pages)
        strings_add_once(&survey->all.pages, *page);
    vector_each (image, &look->images) {
        AUTO_FREE char *key = key_of(image, &of_look);
        uint32_t number = names_intern(&survey->keys, key);
        if (number == survey->all.images.count)
            vector_push(&survey->all.images, image_new(NULL, NULL));
        ShownImage *kept = &survey->all.images.items[number];
        if (isnan(kept->width) || (!isnan(image->width) && view_pixels(image) > view_pixels(kept))) {
            image_free(kept);
            *kept = image_copy(image);
        }
    }
}

static bool is_same_picture(const ShownImage *a, const ShownImage *b) {
    return string_equal(a->name, b->name) && string_equal(a->page, b->page) && a->width == b->width &&
           a->height == b->height;
}

/* A picture is decoded once, so only its largest view on the page counts: a thumbnail beside it costs nothing more. */
static bool is_shown_larger(const ImageLook *all, const ShownImage *image) {
    vector_each (other, &all->images)
        if (is_same_picture(other, image) &&
            (view_pixels(other) > view_pixels(image) || (view_pixels(other) == view_pixels(image) && other < image)))
            return true;
    return false;
}

/* Takes `found`. The largest image stands for its place. */
static void add_to_place(Findings *places, Finding *found) {
    Finding *place = findings_find(places, found->fingerprint);
    if (!place) {
        vector_push(places, *found);
        return;
    }
    double count = place->count + 1, bytes = place->retained_bytes + found->retained_bytes;
    if (found->retained_bytes > image_decoded_bytes(place->image)) {
        Finding smaller = *place;
        *place = *found;
        *found = smaller;
    }
    place->count = count;
    place->retained_bytes = bytes;
    finding_free(found);
}

void image_survey_judge(const ImageSurvey *survey, ImageCoverage *coverage, ImageCounts *counts, Findings *findings) {
    Findings places = {0};
    coverage->has_gap = survey->all.is_early;
    vector_each (page, &survey->all.pages)
        image_counts_add(counts, *page, 0, 0);
    vector_each (image, &survey->all.images) {
        Finding found = image_finding(image);
        bool is_large = image_is_large(image, &coverage->limits) && !is_shown_larger(&survey->all, image);
        strings_add_once(isnan(image->width) ? &coverage->unread : &coverage->read, found.fingerprint);
        image_counts_add(counts, image->page, !isnan(image->width), is_large);
        if (is_large)
            add_to_place(&places, &found);
        else
            finding_free(&found);
    }
    findings_move(&places, findings);
}

void image_survey_free(ImageSurvey *survey) {
    image_look_free(&survey->all);
    names_free(&survey->keys);
}
