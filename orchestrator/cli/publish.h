/* Writing the reports of a stored run. */
#pragma once

#include "orchestrator/cli/command.h"
#include "store/store.h"

#define JUNIT_OPTION \
    { "junit", "FILE", "also write the JUnit XML here", 0 }
#define HTML_OPTION \
    { "html", "FILE", "also write the HTML report here", 0 }

/* Fails early when a file that an option names could not be written. */
Error *publish_check_destination(const Arguments *arguments, const char *option);
/* Writes report.html, report.json and junit.xml into the run's folder, and the copies that the options ask for. */
Error *publish_run(const Store *store, const Run *run, const Arguments *arguments);
