#include "base/error.h"

#include "base/text.h"

#include <errno.h>

static Error *error_from(ErrorKind kind, Text *message) {
    Error *error = memory_zeroed(1, sizeof *error);
    *error = (Error){kind, text_take(message)};
    return error;
}

Error *error_new(ErrorKind kind, const char *format, ...) {
    Text message = {0};
    TEXT_ADD_ARGUMENTS(&message, format);
    return error_from(kind, &message);
}

Error *error_system(ErrorKind kind, const char *format, ...) {
    int cause = errno;
    Text message = {0};
    TEXT_ADD_ARGUMENTS(&message, format);
    text_addf(&message, ": %s", strerror(cause));
    return error_from(kind, &message);
}

Error *error_prefix(Error *error, const char *format, ...) {
    if (!error)
        return NULL;
    Text message = {0};
    TEXT_ADD_ARGUMENTS(&message, format);
    text_addf(&message, ": %s", error->message);
    free(error->message);
    error->message = text_take(&message);
    return error;
}

void error_free(Error *error) {
    if (error)
        free(error->message);
    free(error);
}

void error_free_at(Error **error) {
    error_free(*error);
}

Error *error_forgive(Error *error) {
    if (error && error->kind == ERROR_INTERRUPTED)
        return error;
    error_free(error);
    return NULL;
}
