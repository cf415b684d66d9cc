/* What reaches the service over HTTP. There is no socket and no worker, so a job is only ever queued, and each input's
 * writes are rolled back. */
#include "orchestrator/api/guard.h"
#include "orchestrator/field/koom.h"
#include "sandbox.h"
#include "store/connection.h"
#include "store/field.h"
#include "targets.h"

#include <stdio.h>

typedef struct {
    const char *method, *target, *body;
    bool is_taken;
} Call;

static const char FIRST_REPORT[] =
    "{\"id\": \"0\", \"source\": \"0\", \"app\": \"music\", \"samples\": [{\"pss\": 1000, \"page\": \"home\"}],"
    " \"findings\": [{\"fingerprint\": \"0123456789abcdef\", \"class\": \"Player\", \"severity\": \"leak\"}]}";

static Lab lab;
static Service service = {.lab = &lab, .token = "token", .is_loopback = true};

const char *no_trouble(const Worker *worker) __asm__("__wrap_worker_trouble");

const char *no_trouble(const Worker *worker) {
    (void)worker;
    return NULL;
}

static bool exchange(const char *method, const char *target, const char *body) {
    CLEANUP(request_free) Request request = request_new(method, target);
    CLEANUP(response_free) Response response = {0};
    const Endpoint *route = exchange_route(&request, &response);
    request.scope = SCOPE_ADMIN;
    request.sender = string_copy("home");
    if (route && !route->prepare) { /* an upload needs a server */
        text_add(&request.body, body);
        exchange_handle(&service, route, &request, &response);
    }
    if (response.status >= 400 && getenv("LEAKLAB_FUZZ_VERBOSE"))
        fprintf(stderr, "%s\n", text_string(&response.body));
    require(response.status != 503, "no request makes the database fail");
    return response.status && response.status < 400;
}

static void open_service(void) {
    static const char settings[] = "{discover: false, retention: {reserve: 1MB}, plans: {daily: {repo: origin}}}";
    if (service.store)
        return;
    require(succeeds(lab_load(sandbox_write("service.yaml", settings, strlen(settings)), &(Variables){0}, &lab)) &&
                succeeds(store_open(&(StorePlace){"home"}, true, &service.store)),
            "the lab opens");
    require(exchange("POST", "/api/reports", FIRST_REPORT) &&
                exchange("POST", "/api/jobs", "{\"kind\": \"plan\", \"plan\": \"daily\"}"),
            "the lab has an issue and a job");
}

/* What a report leaves behind is read again by the pages. */
static void read_back(void) {
    AUTO_JSON json_t *issues = NULL;
    require(succeeds(store_rows(service.store, "SELECT fingerprint FROM issues", NULL, &issues)), "issues are listed");
    json_each (row, issues) {
        AUTO_FREE char *page = string_format("/issues/%s", json_view_text(row, "fingerprint"));
        require(exchange("GET", page, ""), "an issue has a page");
    }
    require(exchange("GET", "/api/memory?by=page", ""), "the figures can be read");
}

static Error *call_and_undo(void *context) {
    Call *call = context;
    call->is_taken = exchange(call->method, call->target, call->body);
    if (call->is_taken && string_starts(call->target, "/api/reports"))
        read_back();
    return error_new(ERROR_FAILED, "undone");
}

static bool try_call(Call call) {
    open_service();
    error_free(store_atomically(service.store, call_and_undo, &call));
    folder_remove("home/" FIELD_FOLDER);
    return call.is_taken;
}

bool fuzz_report(Input input) {
    return try_call((Call){"POST", "/api/reports", input.text});
}

bool fuzz_koom(Input input) {
    CLEANUP(findings_free) Findings findings = {0};
    if (!try_call((Call){"POST", "/api/reports/koom?source=a&app=music", input.text}))
        return false;
    AUTO_JSON json_t *koom = json_loads(input.text, 0, NULL);
    return succeeds(koom_findings(service.store, koom, NULL, &findings));
}

/* A target to get; or one to post to, a form feed, and the body. */
bool fuzz_request(Input input) {
    AUTO_FREE char *target = input_take_part(&input);
    return try_call((Call){input.length ? "POST" : "GET", target, input.text});
}

/* The headers Host, Origin and Authorization, and the cookie, with form feeds between them. */
bool fuzz_credentials(Input input) {
    AUTO_FREE char *host = input_take_part(&input), *origin = input_take_part(&input),
                   *bearer = input_take_part(&input);
    CLEANUP(request_free) Request request = request_new("POST", "/jobs/1/cancel");
    CLEANUP(response_free) Response response = {0};
    const Endpoint route = {"POST", "/jobs/{id}/cancel", SCOPE_ADMIN};
    open_service();
    bool is_admitted = guard_admit(&service, &route, &(Credentials){host, *origin ? origin : NULL, bearer, input.text},
                                   &request, &response);
    require(!is_admitted || string_ends(bearer, " token"), "only the token may write");
    return is_admitted;
}
