/* Shared by the files of the Android driver. */
#pragma once

#include "device-pool/phone/phone.h"

typedef struct {
    char *installed; /* when it first was; NULL for an app that is not there */
    bool is_debuggable, has_large_heap;
    bool can_be_dumped; /* on a userdebug phone, any app can */
} Package;

extern const ScreenType ANDROID_SCREEN;

Error *android_describe_package(Link *link, const char *app, Package *package);
void package_free(Package *package);
/* Installs `target.install`, an older build too. */
Error *android_install(Phone *phone);
Error *android_clear(Phone *phone, const char *app);
/* `am` reports failure only in words. */
Error *android_refusal(const Reply *reply);
