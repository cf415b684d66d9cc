/* What this host says: the files of /proc, and an agent's settings. */
#include "../../agents/spool/settings.h"
#include "base/procfs.h"
#include "sandbox.h"
#include "targets.h"

#include <signal.h>
#include <unistd.h>

static void read_process(const char *text, size_t length) {
    Listeners listeners = {0};
    sandbox_stand_in_for_proc(text, length);
    procfs_start_time(getpid());
    procfs_parent(getpid());
    procfs_catches_signal(getpid(), SIGUSR1);
    procfs_available_memory();
    free(procfs_words(getpid(), "cmdline"));
    CLEANUP(intmap_free) IntMap fd_by_inode = {0};
    *intmap_slot(&fd_by_inode, 0) = 3;
    *intmap_slot(&fd_by_inode, 7) = 4;
    procfs_parse_listeners(text, &fd_by_inode, &listeners);
    vector_free(&listeners);
    sandbox_stand_in_for_proc(NULL, 0);
}

static bool read_setting(const char *text) {
    AUTO_FREE char *entry = string_format("LEAKLAB_EVERY=%s", text);
    char **own = environ;
    bool is_taken = false;
    environ = (char *[]){entry, NULL};
    for (SettingKind kind = SETTING_SHARE; kind <= SETTING_SECONDS; kind++) {
        double value = 0;
        is_taken |= setting_number("LEAKLAB_EVERY", kind, &value);
        require(value >= 0 && (kind != SETTING_SHARE || value <= 1), "a setting is in its range");
    }
    environ = own;
    return is_taken;
}

/* A setting, a form feed, and what each file of /proc holds. */
bool fuzz_host(Input input) {
    AUTO_FREE char *setting = input_take_part(&input);
    read_process(input.text, input.length);
    return read_setting(setting);
}
