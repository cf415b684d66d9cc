#include "orchestrator/api/guard.h"

#include "base/crypto.h"
#include "store/tokens.h"

#include <arpa/inet.h>
#include <strings.h>
#include <unistd.h>

static char *without_port(const char *host) {
    return *host == '[' ? string_until(host + 1, "]") : string_until(host, ":");
}

static bool is_loopback_name(const char *name) {
    struct in_addr address;
    return strcasecmp(name, "localhost") == 0 || string_equal(name, "::1") ||
           (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

/* Any other name could be an attacker's, pointed at this address. */
static bool is_own_name(const Service *service, const char *name) {
    AUTO_FREE char *authority = string_until(string_after(service->lab->public_url, "://"), "/"),
                   *public = authority ? without_port(authority) : NULL;
    char own[256] = "";
    struct in6_addr address;
    gethostname(own, sizeof own - 1);
    if (is_loopback_name(name) || (public && strcasecmp(public, name) == 0))
        return true;
    return !service->is_loopback && (strcasecmp(own, name) == 0 || inet_pton(AF_INET, name, &address) == 1 ||
                                     inet_pton(AF_INET6, name, &address) == 1);
}

static bool is_own_origin(const Service *service, const Credentials *credentials) {
    const char *authority = string_after(credentials->origin, "://"), *public = service->lab->public_url;
    return (authority && strcasecmp(authority, credentials->host) == 0) || string_equal(public, credentials->origin);
}

/* Hashes are compared, so the time that it takes tells nothing about the token. */
Error *guard_scope_of(Service *service, const char *token, Scope *scope, char **name) {
    AUTO_FREE char *given = crypto_hash_text(token), *own = crypto_hash_text(service->token);
    AUTO_JSON json_t *row = NULL;
    bool is_own = string_equal(given, own);
    if (!is_own && worker_trouble(service->worker))
        return error_new(ERROR_FAILED, "the database cannot be used");
    TRY(is_own ? NULL : tokens_find(service->store, token, &row));
    for (*scope = is_own ? SCOPE_ADMIN : SCOPE_READ;
         !is_own && *scope < SCOPE_NONE && !string_equal(SCOPE_NAMES[*scope], json_get_text(row, "scope"));)
        ++*scope;
    if (name)
        *name = is_own ? string_copy("home") : json_copy_text(row, "name");
    return NULL;
}

static bool refuse(const Request *request, Response *response, int status, const char *reason) {
    if (status == 401)
        variables_set(&response->headers, "WWW-Authenticate", "Bearer");
    error_free(respond_failure(request, response, status, "%s", reason));
    return false;
}

bool guard_admit(Service *service, const Endpoint *route, const Credentials *credentials, Request *request,
                 Response *response) {
    AUTO_FREE char *name = without_port(credentials->host ? credentials->host : "");
    bool writes = !string_equal(route->method, "GET"), is_page = !string_starts(route->pattern, "/api");
    const char *bearer =
        credentials->authorization && strncasecmp(credentials->authorization, "Bearer ", strlen("Bearer ")) == 0
            ? credentials->authorization + strlen("Bearer ")
            : NULL;
    const char *token = bearer ? bearer : is_page ? credentials->cookie : NULL;
    if (!is_own_name(service, name))
        return refuse(request, response, 403, "the Host header does not name this lab; set service.url in lab.yaml");
    /* Browsers send an Origin with every form, and a cookie with whatever another site makes them send. */
    if (credentials->origin ? !is_own_origin(service, credentials) : writes && is_page && !bearer)
        return refuse(request, response, 403, "the request comes from another site");
    AUTO_ERROR Error *unknown = token ? guard_scope_of(service, token, &request->scope, &request->sender) : NULL;
    if (unknown)
        return refuse(request, response, 503, unknown->message);
    bool is_near = service->is_loopback && is_loopback_name(name) && !credentials->is_forwarded;
    if (route->scope == SCOPE_NONE || request->scope == SCOPE_ADMIN || request->scope == route->scope ||
        (route->scope == SCOPE_READ && is_near && !bearer))
        return true;
    if (request->scope == SCOPE_NONE)
        return refuse(request, response, 401,
                      token ? "this token is not known" : "this needs a token; `leaklab token` makes one");
    AUTO_FREE char *reason = string_format("this needs a token with the scope %s", SCOPE_NAMES[route->scope]);
    return refuse(request, response, 403, reason);
}
