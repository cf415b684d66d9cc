/* The `hdc` command. It exits with 0 whatever happened, so only its words count. */
#pragma once

#include "device-pool/android/adb.h"

/* Usable devices get the state "device", as with adb. */
void hdc_parse_targets(const char *text, AttachedList *out);
Error *hdc_list(const char *program, AttachedList *out);
Link *hdc_link(const char *program, const char *key);
/* Runs `hdc -t KEY` with more words, for the link's device. */
Error *hdc_run(Link *link, const char *const *words, Deadline deadline, Reply *reply);
