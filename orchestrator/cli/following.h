/* Queues jobs, and follows them for as long as the user wants. */
#pragma once

#include "orchestrator/cli/client.h"

typedef enum { UNTIL_QUEUED, UNTIL_STARTED, UNTIL_ENDED } Following;

Error *following_submit(Client *client, json_t *wanted, Following until, ExitCode *exit_code);
