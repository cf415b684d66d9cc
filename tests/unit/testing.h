#pragma once

#include "base/error.h"
#include "base/text.h"

#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define RUN_TESTS(...) \
    int main(void) { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

#define CASE cmocka_unit_test

static inline void assert_ok(Error *error) {
    assert_string_equal(error ? error->message : "", "");
}

/* Frees the error. */
static inline void assert_fails_with(Error *error, const char *part) {
    const char *message = error ? error->message : "(no error)";
    assert_string_equal(strstr(message, part) ? part : message, part);
    error_free(error);
}

/* Frees the first text. */
static inline void assert_made(char *made, const char *expected) {
    assert_string_equal(made ? made : "(null)", expected);
    free(made);
}
