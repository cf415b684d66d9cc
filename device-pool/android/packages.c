/* Installing and wiping apps. Files are pushed and then installed, which works the same on every version. */
#include "device-pool/android/android.h"

#include <math.h>
#include <sys/stat.h>

enum { API_WITH_SPLITS = 21, API_WITH_GRANTS = 23 };
static const double INSTALL_SECONDS = 300;

void package_free(Package *package) {
    free(package->installed);
}

Error *android_describe_package(Link *link, const char *app, Package *package) {
    AUTO_REPLY Reply reply = {0};
    AUTO_FREE char *heading = string_format("Package [%s]", app);
    TRY(link_ask(link, &reply, "dumpsys package %s; echo ro.debuggable=$(getprop ro.debuggable)", app));
    const char *section = string_after(reply.text, heading), *time = string_after(section, "firstInstallTime=");
    const char *flags = string_after(section, "pkgFlags=[");
    AUTO_FREE char *listed = string_until(flags ? flags : string_after(section, " flags=["), "]");
    package->installed = section ? string_until(time ? time : "at some time", "\n") : NULL;
    package->is_debuggable = listed && strstr(listed, "DEBUGGABLE");
    package->can_be_dumped = package->is_debuggable || strstr(reply.text, "ro.debuggable=1");
    package->has_large_heap = listed && strstr(listed, "LARGE_HEAP");
    return NULL;
}

static Error *install_splits(Phone *phone, const Strings *paths, const char *options, Reply *reply) {
    if (phone->api < API_WITH_SPLITS)
        return error_new(ERROR_FAILED, "split APKs need Android 5 or later");
    TRY(link_do(phone->link, INSTALL_SECONDS, reply, "pm install-create %s", options));
    double session = string_number_after(reply->text, "[");
    TRY(reply_require(reply, isnan(session) ? "session [" : "Success"));
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status = {0};
        stat(paths->items[i], &status);
        TRY(link_do(phone->link, INSTALL_SECONDS, reply, "pm install-write -S %lld %.0f part%zu.apk %s-%zu.apk",
                    (long long)status.st_size, session, i, phone->scratch, i));
        if (!string_after(reply->text, "Success"))
            return link_do(phone->link, INSTALL_SECONDS, NULL, "pm install-abandon %.0f", session);
    }
    return link_do(phone->link, INSTALL_SECONDS, reply, "pm install-commit %.0f", session);
}

static Error *install_pushed(Phone *phone, const Strings *paths, Reply *reply) {
    const char *options = phone->api >= API_WITH_GRANTS ? "-r -t -d -g" : "-r -t -d";
    return paths->count > 1
               ? install_splits(phone, paths, options, reply)
               : link_do(phone->link, INSTALL_SECONDS, reply, "pm install %s %s-0.apk", options, phone->scratch);
}

Error *android_install(Phone *phone) {
    AUTO_STRINGS Strings paths = {0};
    AUTO_REPLY Reply reply = {0};
    CLEANUP(package_free) Package before = {0}, after = {0};
    TRY(phone_package_paths(phone, &paths));
    TRY(android_describe_package(phone->link, phone->app, &before));
    for (size_t i = 0; i < paths.count; i++) {
        AUTO_FREE char *remote = string_format("%s-%zu.apk", phone->scratch, i);
        TRY(link_push(phone->link, paths.items[i], remote));
    }
    TRY(install_pushed(phone, &paths, &reply));
    AUTO_FREE char *conflict =
        reply_line_with(&reply, WORDS("VERSION_DOWNGRADE", "UPDATE_INCOMPATIBLE", "INCONSISTENT_CERTIFICATES"));
    if (conflict) {
        TRY(error_prefix(phone_require_ours(phone, phone->app, before.installed), "%s", conflict));
        TRY(link_do(phone->link, INSTALL_SECONDS, NULL, "pm uninstall %s", phone->app));
        TRY(install_pushed(phone, &paths, &reply));
    }
    phone->driver.claim->is_at_fault |= string_after(reply.text, "INSUFFICIENT_STORAGE") != NULL;
    TRY(reply_require(&reply, "Success"));
    TRY(link_ask(phone->link, NULL, "rm -f %s-*.apk", phone->scratch));
    TRY(android_describe_package(phone->link, phone->app, &after));
    if (!after.installed)
        return error_new(ERROR_FAILED, "the file holds another app than %s", phone->app);
    return conflict || !before.installed ? phone_mark_as_ours(phone, phone->app, after.installed) : NULL;
}

Error *android_clear(Phone *phone, const char *app) {
    AUTO_REPLY Reply reply = {0};
    CLEANUP(package_free) Package package = {0};
    TRY(android_describe_package(phone->link, app, &package));
    TRY(phone_require_ours(phone, app, package.installed));
    TRY(link_ask(phone->link, &reply, "pm clear %s", app));
    return reply_require(&reply, "Success");
}
