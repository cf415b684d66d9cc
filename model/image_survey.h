/* The images of several looks at an app, each counted once, and the large ones among them. */
#pragma once

#include "base/names.h"
#include "model/image.h"

/* What a screen or a dump showed at one moment. Every image has a page; one without a size did not load. */
typedef struct {
    Strings pages; /* also those without any image */
    VECTOR(ShownImage) images;
    bool is_early; /* the screen was still loading, so more may have come */
} ImageLook;

typedef struct {
    ImageLook all;
    Names keys; /* numbered as `all.images` */
} ImageSurvey;

void image_look_free(ImageLook *look);
void image_survey_add(ImageSurvey *survey, const ImageLook *look);
/* Adds one finding for each place with large images. `coverage` holds the limits, and gets the places. */
void image_survey_judge(const ImageSurvey *survey, ImageCoverage *coverage, ImageCounts *counts, Findings *findings);
void image_survey_free(ImageSurvey *survey);
