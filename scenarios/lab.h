/* `lab.yaml`: the devices, farms and accounts of a lab. Without a file, the lab is this host and what is plugged in. */
#pragma once

#include "scenarios/scenario.h"

typedef struct {
    char *name, *serial, *model;
    Platform platform;
    int64_t api;
    Strings labels;
    char *connect;   /* an address for `adb connect` */
    char *webdriver; /* the URL of a WebDriver or Appium endpoint */
    json_t *capabilities;
    char *browser;
} LabDevice;

typedef struct {
    char *url;
    Secret token;
    Strings labels;
} Farm;

typedef struct {
    char *pool, *user;
    Secret password; /* without a place when there is none */
} Account;

typedef struct {
    char *file, *folder; /* no file for the default lab */
    char *adb, *hdc, *browser;
    bool discovers;
    VECTOR(LabDevice) devices;
    VECTOR(Farm) farms;
    VECTOR(Account) accounts;
    double least_battery, most_temperature, least_space;
    int64_t quarantine_after;
    double quarantine_seconds, lease_seconds, wait_seconds, reconnect_seconds;
} Lab;

/* As in `target.kind`; NULL for a process. */
const char *platform_name(Platform platform);
/* `path` is NULL for the default lab. Free the lab either way. */
Error *lab_load(const char *path, const Variables *overrides, Lab *lab);
void lab_free(Lab *lab);
