/* Functions that can fail return an Error, NULL on success. The caller owns it and adds its own context in front. */
#pragma once

#include "base/memory.h"

typedef enum {
    ERROR_INPUT,  /* the user's file or command line is wrong */
    ERROR_FAILED, /* the work could not be done */
    ERROR_TIMEOUT,
    ERROR_INTERRUPTED,
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char *message;
} Error;

#define AUTO_ERROR CLEANUP(error_free_at)

#define TRY(call) \
    do { \
        Error *tried_ = (call); \
        if (tried_) \
            return tried_; \
    } while (0)

Error *error_new(ErrorKind kind, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));
/* Ends the message with the text of errno. */
Error *error_system(ErrorKind kind, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));
/* Puts "context: " in front. NULL passes through. */
Error *error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* For work that may fail: frees the error and returns NULL, unless it is an interrupt. */
Error *error_forgive(Error *error);
void error_free(Error *error);
void error_free_at(Error **error);
