/* From the objects that rules hit to findings: objects held through the same suspect references are one finding. */
#pragma once

#include "heap/rules/rules.h"

void tracing_make_findings(Inspection *inspection, const Dominators *tree, Findings *out);
