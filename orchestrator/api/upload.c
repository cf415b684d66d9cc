#include "orchestrator/api/upload.h"

#include "base/files.h"
#include "base/waiting.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_OPEN = 8, GRACE_SECONDS = 60, SLOWEST_BYTES_A_SECOND = 20 << 10 };

static int open_count;

Error *upload_open(const char *folder, Upload *upload) {
    if (open_count >= MOST_OPEN)
        return error_new(ERROR_FAILED, "the lab is taking %d dumps already", MOST_OPEN);
    TRY(folder_make(folder));
    AUTO_FREE char *path = path_join(folder, "XXXXXX.part");
    int file = mkostemps(path, (int)strlen(".part"), O_CLOEXEC);
    if (file < 0)
        return error_system(ERROR_FAILED, "cannot store the dump");
    *upload = (Upload){string_copy(path), file, .began = clock_seconds()};
    open_count++;
    return NULL;
}

Error *upload_add(Upload *upload, const char *bytes, size_t length) {
    upload->bytes += length;
    if (clock_seconds() > upload->began + GRACE_SECONDS + (double)upload->bytes / SLOWEST_BYTES_A_SECOND)
        return error_new(ERROR_TIMEOUT, "the dump arrives too slowly");
    return file_write_all(upload->file, bytes, length);
}

Error *upload_keep(const Upload *upload, const char *path) {
    return fdatasync(upload->file) == 0 && rename(upload->path, path) == 0
               ? NULL
               : error_system(ERROR_FAILED, "cannot store the dump");
}

void upload_close(Upload *upload) {
    if (!upload->path)
        return;
    unlink(upload->path);
    close(upload->file);
    string_replace(&upload->path, NULL);
    open_count--;
}
