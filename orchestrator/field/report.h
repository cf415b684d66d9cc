/* What one run of an app has seen, from the field or from a scan. */
#pragma once

#include "model/run.h"
#include "model/usage.h"
#include "store/store.h"

enum { LARGEST_REPORT = 1 << 20 };

/* Beside the troubles that are counted: it crossed a threshold of its own. */
enum { TROUBLE_ALARM = TROUBLE_COUNT };

typedef struct {
    double at;
    const char *page; /* in the report's `pages`; empty when unknown */
    bool is_sample, is_startup, is_alarm, is_low_memory;
    double pss, heap, heap_ratio, threads; /* not-a-number where unknown */
    int64_t images, large_images;
} Observation;

/* No text is NULL. The first three are hashes. */
typedef struct {
    char *id, *user, *run;
    char *app, *version, *model;
    bool is_from_lab;
    Strings pages;
    VECTOR(Observation) observations;
    Findings findings;
} FieldReport;

/* Only who sent it: "id", "source", "run", "app", "version" and "model". Free the report either way, here and below. */
Error *report_read_sender(Store *store, const json_t *body, FieldReport *report);
Error *report_read(Store *store, const json_t *body, double now, FieldReport *report);
/* `app` stands in when the scenario names none. */
Error *report_of_scan(Store *store, const Scan *scan, int64_t run_id, const char *app, double now, FieldReport *report);
/* Valid until the next one is added. `page` may be NULL. */
Observation *report_observe(FieldReport *report, double at, const char *page);
/* The sender, as a job keeps it. */
json_t *report_sender_to_json(const FieldReport *report);
FieldReport report_from_sender(const json_t *sender);
void report_free(FieldReport *report);
