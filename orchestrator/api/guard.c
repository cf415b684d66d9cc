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

static Error *token_hash_of_cookie(Service *service, const char *cookie, char **token_hash) {
    AUTO_FREE char *hash = crypto_hash_text(cookie);
    if (worker_trouble(service->worker))
        return error_new(ERROR_FAILED, "the database cannot be used");
    return sessions_find(service->store, hash, token_hash);
}

Error *guard_sign_in(Service *service, const char *token, char **cookie) {
    AUTO_FREE char *hash = crypto_hash_text(token);
    Scope scope = SCOPE_NONE;
    TRY(scope_of_hash(service, hash, &scope, NULL));
    return scope == SCOPE_READ || scope == SCOPE_ADMIN
               ? sessions_open(service->store, hash, GUARD_SESSION_SECONDS, cookie)
               : NULL;
}

Error *guard_invite(Service *service, char **code) {
    enum { INVITED_SECONDS = 3600 };
    TRY(crypto_token(code));
    string_replace(&service->invitation, crypto_hash_text(*code));
    service->invited_until = deadline_in(INVITED_SECONDS);
    return NULL;
}

Error *guard_accept_invitation(Service *service, const char *code, char **cookie) {
    AUTO_FREE char *hash = crypto_hash_text(code);
    if (!string_equal(hash, service->invitation) || deadline_passed(service->invited_until))
        return NULL;
    string_replace(&service->invitation, NULL);
    return guard_sign_in(service, service->token, cookie);
}

Error *guard_sign_out(Service *service, const Request *request) {
    AUTO_FREE char *hash = request->cookie ? crypto_hash_text(request->cookie) : NULL;
    return hash ? sessions_close(service->store, hash) : NULL;
}

static Error *identify(Service *service, const char *bearer, Request *request) {
    AUTO_FREE char *hash = bearer ? crypto_hash_text(bearer) : NULL;
    TRY(!bearer && request->cookie ? token_hash_of_cookie(service, request->cookie, &hash) : NULL);
    return hash ? scope_of_hash(service, hash, &request->scope, &request->sender) : NULL;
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
    request->cookie = is_page ? string_copy(credentials->cookie) : NULL;
    if (!is_own_name(service, name))
        return refuse(request, response, 403, "the Host header does not name this lab; set service.url in lab.yaml");
    /* Browsers send an Origin with every form, and a cookie with whatever another site makes them send. */
    if (credentials->origin ? !is_own_origin(service, credentials) : writes && is_page && !bearer)
        return refuse(request, response, 403, "the request comes from another site");
    AUTO_ERROR Error *unknown = identify(service, bearer, request);
    if (unknown)
        return refuse(request, response, 503, unknown->message);
    /* Loopback earns no trust: a proxy, or any user of the host, connects from there. */
    if (route->scope == SCOPE_NONE || request->scope == SCOPE_ADMIN || request->scope == route->scope)
        return true;
    if (request->scope == SCOPE_NONE)
        return refuse(request, response, 401,
                      bearer ? "this token is not known" : "this needs a token; `leaklab token` makes one");
    AUTO_FREE char *reason = string_format("this needs a token with the scope %s", SCOPE_NAMES[route->scope]);
    return refuse(request, response, 403, reason);
}
