/* The native and the handles agent keep only a record in the spool. It is read from outside, as in a scan, and turned
 * into reports beside it. */
#pragma once

#include "base/error.h"

/* Samples each process that has a record in the folder, judges those that it has followed for `patience` seconds, and
 * deletes what ended processes have left. */
Error *records_visit(const char *folder, double patience);
