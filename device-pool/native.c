/* A program without a managed heap. All that is known of it comes from the native agent and from Linux. */
#include "base/files.h"
#include "device-pool/local.h"

static bool is_running(pid_t pid) {
    return procfs_start_time(pid) != 0;
}

static bool is_launcher(const char *command_line) {
    AUTO_FREE char *program = string_until(command_line, " ");
    return string_among(path_name(program), WORDS("", "sh", "bash", "dash", "zsh", "env", "make", "cargo", "timeout",
                                                  "stdbuf", "nice", "nohup", "time", "tee", "sleep", "xvfb-run"));
}

static const Runtime NATIVE = {"native", is_running, is_launcher,
                               WORDS("std::bad_alloc", "Cannot allocate memory", "out of memory")};

static Error *native_start(Driver *driver) {
    return local_start((Local *)driver, &NATIVE, NULL);
}

static Error *native_connect(Driver *driver) {
    return local_find_process((Local *)driver);
}

static Error *native_sample(Driver *driver, Sample *sample) {
    local_sample((Local *)driver, sample);
    return NULL;
}

const DriverType NATIVE_DRIVER = {
    .kind = "native",
    .high_water = 1,
    .metrics = PROCESS_METRICS & ~METRIC_BIT(METRIC_HEAP_RATIO),
    .size = sizeof(Local),
    .start = native_start,
    .connect = native_connect,
    .step = local_step,
    .catch_up = local_catch_up,
    .check = local_check,
    .sample = native_sample,
    .collect = local_catch_up, /* there is no garbage */
    .coverage = local_coverage,
    .autopsy = local_autopsy,
    .stop = local_stop,
};
