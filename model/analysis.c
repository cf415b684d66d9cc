#include "model/analysis.h"

void analysis_free(Analysis *analysis) {
    strings_free(&analysis->files);
    summary_free(&analysis->summary);
    vector_each (change, &analysis->changes)
        free(change->name);
    vector_free(&analysis->changes);
    findings_free(&analysis->findings);
    image_counts_free(&analysis->images);
    strings_free(&analysis->warnings);
    object_row_free(&analysis->object);
    vector_each (reference, &analysis->references) {
        free(reference->via);
        object_row_free(&reference->target);
    }
    vector_free(&analysis->references);
}
