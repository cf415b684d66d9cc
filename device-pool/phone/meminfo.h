/* The memory tables of `dumpsys meminfo`, in every version, and of `hidumper --mem`. What is missing stays unknown. */
#pragma once

#include "model/metric.h"

void meminfo_read_android(const char *text, Sample *sample);
void meminfo_read_harmony(const char *text, Sample *sample);
