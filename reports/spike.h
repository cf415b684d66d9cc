/* A spike in the field, from its row as the API shows it. */
#pragma once

#include "base/json.h"

char *spike_sentence(const json_t *spike);
/* The path of the dashboard's page about it. */
char *spike_path(const json_t *spike);
/* Plain lines for a chat. `lab_url` may be NULL. */
char *spike_text(const json_t *spike, const char *lab_url);
