/* Line charts as inline SVG, so that a report needs no script to show them. */
#pragma once

#include "base/text.h"
#include "model/metric.h"

typedef struct {
    double x, y;
    bool dotted;
} ChartPoint;

typedef struct {
    double x;
    const char *label, *detail;
    bool stands_out;
} ChartMark;

typedef struct {
    const char *title, *x_name;
    MetricUnit unit;
    int width, height;
    VECTOR(ChartPoint) points;
    VECTOR(ChartMark) marks;
} Chart;

/* Frees the chart's vectors. */
void chart_draw(Text *out, Chart *chart);
