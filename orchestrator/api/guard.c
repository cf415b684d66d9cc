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

static char *public_name(const Service *service) {
    AUTO_FREE char *authority = string_until(string_after(service->lab->public_url, "://"), "/");
    return authority ? without_port(authority) : NULL;
}

/* Any other name could be an attacker's, pointed at this address. */
static bool is_own_name(const Service *service, const char *name) {
    AUTO_FREE char *public = public_name(service);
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
    return (authority && credentials->host && strcasecmp(authority, credentials->host) == 0) ||
           string_equal(public, credentials->origin);
}

/* Hashes are compared, so the time that it takes tells nothing about the token. */
static Error *scope_of_hash(Service *service, const char *given, Scope *scope, char **name) {
    AUTO_FREE char *own = crypto_hash_text(service->token);
    AUTO_JSON json_t *row = NULL;
    bool is_own = string_equal(given, own);
    if (!is_own && worker_trouble(service->worker))
        return error_new(ERROR_FAILED, "the database cannot be used");
    TRY(is_own ? NULL : tokens_find(service->store, given, &row));
    for (*scope = is_own ? SCOPE_ADMIN : SCOPE_READ;
         !is_own && *scope < SCOPE_NONE && !string_equal(SCOPE_NAMES[*scope], json_get_text(row, "scope"));)
        ++*scope;
    if (name)
        *name = is_own ? string_copy("home") : json_copy_text(row, "name");
    return NULL;
}

/* Sealed, since the database holds the hashes. */
static char *cookie_of_hash(const Service *service, const char *hash) {
    AUTO_FREE char *parts = string_format("%s %s", hash, service->token), *seal = crypto_hash_text(parts);
    return string_format("%s.%s", hash, seal);
}

static char *hash_in_cookie(const Service *service, const char *cookie) {
    AUTO_FREE char *hash = string_until(cookie, "."), *right = cookie_of_hash(service, hash);
    AUTO_FREE char *given = crypto_hash_text(cookie), *expected = crypto_hash_text(right);
    return string_copy(string_equal(given, expected) ? hash : "");
}

Error *guard_sign_in(Service *service, const char *token, Scope *scope, char **cookie) {
    AUTO_FREE char *hash = crypto_hash_text(token);
    *cookie = cookie_of_hash(service, hash);
    return scope_of_hash(service, hash, scope, NULL);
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
    AUTO_FREE char *hash = bearer                           ? crypto_hash_text(bearer)
                           : is_page && credentials->cookie ? hash_in_cookie(service, credentials->cookie)
                                                            : NULL;
    if (!is_own_name(service, name))
        return refuse(request, response, 403, "the Host header does not name this lab; set service.url in lab.yaml");
    /* Browsers send an Origin with every form, and a cookie with whatever another site makes them send. */
    if (credentials->origin ? !is_own_origin(service, credentials) : writes && is_page && !bearer)
        return refuse(request, response, 403, "the request comes from another site");
    AUTO_ERROR Error *unknown = hash ? scope_of_hash(service, hash, &request->scope, &request->sender) : NULL;
    if (unknown)
        return refuse(request, response, 503, unknown->message);
    /* A public name means a proxy, and not every proxy says that it forwards. */
    AUTO_FREE char *public = public_name(service);
    bool is_near = service->is_loopback && is_loopback_name(name) && !credentials->is_forwarded &&
                   (!public || is_loopback_name(public));
    if (route->scope == SCOPE_NONE || request->scope == SCOPE_ADMIN || request->scope == route->scope ||
        (route->scope == SCOPE_READ && is_near && !bearer))
        return true;
    if (request->scope == SCOPE_NONE)
        return refuse(request, response, 401,
                      hash ? "this token is not known" : "this needs a token; `leaklab token` makes one");
    AUTO_FREE char *reason = string_format("this needs a token with the scope %s", SCOPE_NAMES[route->scope]);
    return refuse(request, response, 403, reason);
}
