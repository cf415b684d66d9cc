/* Results for programs: JSON and JUnit XML. Fields are only ever added. */
#pragma once

#include "model/analysis.h"
#include "model/run.h"

/* An object with only "schema" in it. */
json_t *document_new(void);
json_t *document_of_run(const Run *run);
json_t *document_of_analysis(const Analysis *analysis);
json_t *document_of_diff(const Analysis *analysis);
/* A leak is a failure, and a scan that was not measured is an error. */
void junit_of_run(Text *out, const Run *run);
