/* Who owns a leak that has no culprit, by the repository's CODEOWNERS. */
#pragma once

#include "model/finding.h"

/* The owners of the file nearest to the suspect reference, as written there; NULL when there are none. */
char *owners_of_finding(const char *checkout, const Finding *finding);
/* The last rule that matches wins. NULL when none does, or it names nobody. */
char *owners_of_file(const char *rules, const char *file);
