/* The values that this process must never print or store. */
#pragma once

#include "base/text.h"

/* Also remembers each line of the value, and how it is spelt inside a URL, JSON and base64. */
void secrets_add(const char *value);
/* The password in a URL, if it has one. */
void secrets_add_from_url(const char *url);
/* Replaces every secret in an owned string with "***". NULL stays NULL. */
void secrets_redact(char **string);
/* A value from a response may be a token, or as well a common word. So it is hidden only in what a target wrote. */
void secrets_add_captured(const char *value);
/* For such text: hides the captured values too. */
void secrets_redact_log(char **string);
void secrets_forget(void);
