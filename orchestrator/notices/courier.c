#include "orchestrator/notices/courier.h"

#include "base/secrets.h"

#include <math.h>

static const double REQUEST_SECONDS = 30, DEFAULT_HOLD = 60, LONGEST_HOLD = 6 * 3600, LONGEST_PAUSE = 3600;

static double header_number(const HttpResponse *response, const char *name) {
    AUTO_FREE char *text = http_header(&response->headers, name);
    return text ? string_number_after(text, "") : NAN;
}

/* GitHub also says it with a 403. */
static double hold_of(const HttpResponse *response) {
    double after = header_number(response, "Retry-After"), reset = header_number(response, "RateLimit-Reset");
    bool is_spent = header_number(response, "X-RateLimit-Remaining") == 0;
    reset = is_spent ? header_number(response, "X-RateLimit-Reset") : reset;
    if (response->status != 429 &&
        !(response->status == 403 && (is_spent || strstr(text_string(&response->body), "rate limit"))) && isnan(after))
        return 0;
    return fmin(LONGEST_HOLD, fmax(1, !isnan(after) ? after : !isnan(reset) ? reset - clock_epoch() : DEFAULT_HOLD));
}

Error *courier_send(Courier *courier, const char *method, const char *url, json_t *body, json_t **reply) {
    AUTO_FREE char *text = body ? json_spell(body) : NULL;
    AUTO_STRINGS Strings headers = {0};
    HttpResponse *response = &courier->response;
    json_decref(body);
    vector_each (header, &courier->headers)
        strings_add(&headers, *header);
    if (text)
        strings_add(&headers, "Content-Type: application/json");
    /* On a connection that it has used before, libcurl sends a request again when no answer comes. */
    if (!courier->http || !string_equal(method, "GET")) {
        http_client_free(courier->http);
        courier->http = http_client_new();
    }
    http_response_free(response);
    Error *error = http_send(courier->http, &(HttpRequest){method, url, text, headers, .login = courier->login},
                             deadline_in(REQUEST_SECONDS), response);
    courier->may_have_arrived = error ? !response->refused : response->status >= 500 || response->status == 408;
    courier->hold_seconds = error || response->status < 400 ? 0 : hold_of(response);
    TRY(error);
    if (response->status >= 300) {
        AUTO_FREE char *start = string_until(text_string(&response->body), "\n");
        secrets_redact(&start);
        return error_new(ERROR_FAILED, "status %ld%s%.200s", response->status, *start ? ": " : "", start);
    }
    Error *unread = reply ? json_parse(text_string(&response->body), response->body.length, reply) : NULL;
    courier->may_have_arrived = unread != NULL;
    if (unread)
        unread->kind = ERROR_FAILED;
    return unread;
}

double courier_pause(double first, int64_t failures) {
    return MIN(MAX(first, LONGEST_PAUSE), first * pow(2, (double)MIN(failures, 20)));
}

void courier_free(Courier *courier) {
    http_client_free(courier->http);
    http_response_free(&courier->response);
    strings_free(&courier->headers);
    free(courier->login);
}
