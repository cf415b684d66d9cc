/* The bitmaps that Android's views show, as a dump has them. */
#pragma once

#include "heap/graph/walk.h"
#include "model/image_survey.h"

/* A page is a living Activity. Any other dump leaves the look empty. */
void shown_images_find(Graph *graph, Walk *walk, ImageLook *look);
