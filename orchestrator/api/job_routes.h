#pragma once

#include "orchestrator/api/exchange.h"

/* As the API shows it, with its attempts and their logs. NULL when there is none. */
Error *job_routes_load(Service *service, int64_t id, json_t **job);
