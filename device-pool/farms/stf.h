/* DeviceFarmer STF's REST API. */
#pragma once

#include "scenarios/lab.h"

/* The farm's own list, as JSON. */
Error *stf_list(const Lab *lab, const Farm *farm, json_t **devices);
/* Reserves the device and gives the address for `adb connect`. Release it either way. */
Error *stf_reserve(const Lab *lab, const Farm *farm, const char *serial, char **address);
/* Disconnects adb from `address` first, which may be NULL: otherwise adb would reconnect and take the phone again. */
Error *stf_release(const Lab *lab, const Farm *farm, const char *serial, const char *address);
