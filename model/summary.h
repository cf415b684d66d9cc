/* What one dump holds: its classes, its largest holders, and the top of its dominator tree. */
#pragma once

#include "model/path.h"

typedef struct {
    char *name;
    int64_t count, shallow_bytes, retained_bytes, native_bytes;
} ClassRow;

typedef struct {
    char *id, *class_name;
    char *name;      /* what paths call it: a function's name, or the class that a class object stands for */
    char *dominator; /* an id; NULL under the roots */
    int64_t shallow_bytes, retained_bytes, native_bytes;
    bool reachable;
    Path path;
} ObjectRow;

/* Objects of one class under one dominating box. Parents come before their children; box 0 is the whole heap. */
typedef struct {
    char *name;
    size_t parent;
    int64_t count, retained_bytes;
} RetainedBox;

typedef VECTOR(ClassRow) ClassRows;
typedef VECTOR(ObjectRow) ObjectRows;

typedef struct {
    int64_t objects, total_bytes, reachable_bytes, native_bytes;
    ClassRows classes; /* largest shallow size first */
    ObjectRows top;    /* largest retained size first */
    VECTOR(RetainedBox) tree;
} HeapSummary;

json_t *object_row_to_json(const ObjectRow *row);
void object_row_free(ObjectRow *row);
void class_rows_free(ClassRows *rows);
/* Without the tree, which is only drawn. */
json_t *summary_to_json(const HeapSummary *summary);
HeapSummary summary_from_json(const json_t *object);
void summary_free(HeapSummary *summary);
