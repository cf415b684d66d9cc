/* Checks what somebody asks the lab to do, and queues it. */
#pragma once

#include "orchestrator/api/exchange.h"

/* One job, or {"jobs": [...]} for all or none. `jobs` gets them as the API shows them. */
Error *submission_queue(Service *service, const json_t *body, json_t **jobs);
