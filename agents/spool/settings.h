/* The environment's settings for the field. Like the spool, this allocates nothing and calls no hooked function, since
 * the native agent starts inside malloc. */
#pragma once

#include <stdbool.h>

typedef enum { SETTING_SHARE, SETTING_BYTES, SETTING_SECONDS } SettingKind;

/* Empty when it is not set. */
const char *setting_text(const char *name);
/* Leaves `value` as it is when it is not set. A mistake is named on stderr. */
bool setting_number(const char *name, SettingKind kind, double *value);
/* One line on stderr. Returns false. */
bool setting_complain(const char *subject, const char *problem);
