/* DeviceFarmer STF's REST API. */
#pragma once

#include "scenarios/lab.h"

/* Without adb traffic for this long, the farm takes a phone back. */
enum { STF_IDLE_SECONDS = 1800 };

/* The farm's own list, as JSON. */
Error *stf_list(const Lab *lab, const Farm *farm, json_t **devices);
/* Reserves the device and gives the address for `adb connect`. Sets `reserved` unless the farm plainly refused. */
Error *stf_reserve(const Lab *lab, const Farm *farm, const char *serial, bool *reserved, char **address);
Error *stf_release(const Lab *lab, const Farm *farm, const char *serial);
