#include "orchestrator/api/server.h"

#include "base/files.h"
#include "orchestrator/api/guard.h"
#include "reports/progress.h"

#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>

enum { MOST_CONNECTIONS = 512, IDLE_SECONDS = 30, BACKLOG = 512, MOST_DRAINED_BYTES = 1 << 30 };
static const char DEFAULT_ADDRESS[] = "127.0.0.1:8460";

static const char *const SAFE_HEADERS[][2] = {
    {"Content-Security-Policy", "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src "
                                "'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

struct Server {
    Service *service;
    struct MHD_Daemon *daemon;
    uv_poll_t poll;
    uv_timer_t timer;
    int open_handles;
};

typedef struct {
    Request request;
    Response response;
    const Endpoint *route;
    bool has_begun, is_draining;
} Exchange;

static enum MHD_Result send_response(Server *server, struct MHD_Connection *connection, const Response *response) {
    struct MHD_Response *reply =
        MHD_create_response_from_buffer(response->body.length, response->body.data, MHD_RESPMEM_MUST_COPY);
    if (response->type)
        MHD_add_response_header(reply, "Content-Type", response->type);
    for (size_t i = 0; i < COUNT_OF(SAFE_HEADERS); i++)
        MHD_add_response_header(reply, SAFE_HEADERS[i][0], SAFE_HEADERS[i][1]);
    vector_each (header, &response->headers)
        MHD_add_response_header(reply, header->name, header->value);
    server->service->responses[response->status / 100]++;
    enum MHD_Result result = MHD_queue_response(connection, (unsigned)response->status, reply);
    MHD_destroy_response(reply);
    return result;
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static void refuse_size(Exchange *exchange) {
    error_free(respond_failure(&exchange->request, &exchange->response, 413,
                               "the body is larger than the limit of %zu bytes", exchange->request.most_bytes));
}

/* All that can be refused by its headers is refused before its body is read. */
static void begin(Server *server, struct MHD_Connection *connection, const char *method, Exchange *exchange) {
    Credentials credentials = {header(connection, "Host"), header(connection, "Origin"),
                               header(connection, "Authorization"),
                               MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, GUARD_COOKIE)};
    const char *length = header(connection, "Content-Length");
    exchange->has_begun = true;
    exchange->request.method = method;
    exchange->route = exchange_route(&exchange->request, &exchange->response);
    if (!exchange->route ||
        !guard_admit(server->service, exchange->route, &credentials, &exchange->request, &exchange->response))
        return;
    exchange_prepare(server->service, exchange->route, &exchange->request, &exchange->response);
    if (!exchange->response.status && length && strtod(length, NULL) > (double)exchange->request.most_bytes)
        refuse_size(exchange);
    /* A client that is still sending would see a broken connection, and not why it should give up. */
    exchange->is_draining = exchange->response.status && exchange->route->prepare && !header(connection, "Expect") &&
                            length && strtod(length, NULL) <= MOST_DRAINED_BYTES;
}

/* No response can be sent in the middle of a chunked body, so one that goes on and on is cut off. */
static bool add_to_body(Request *request, const char *bytes, size_t length) {
    if (request->body.length + request->upload.bytes + length > request->most_bytes)
        return false;
    if (!request->upload.path)
        text_add_bytes(&request->body, bytes, length);
    AUTO_ERROR Error *error = request->upload.path ? upload_add(&request->upload, bytes, length) : NULL;
    return !error;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url, const char *method,
                                  const char *version, const char *bytes, size_t *length, void **state) {
    (void)url, (void)version;
    Server *server = context;
    Exchange *exchange = *state;
    if (!exchange->has_begun) {
        begin(server, connection, method, exchange);
        return exchange->response.status && !exchange->is_draining
                   ? send_response(server, connection, &exchange->response)
                   : MHD_YES;
    }
    if (*length) {
        if (!exchange->is_draining && !add_to_body(&exchange->request, bytes, *length))
            return MHD_NO;
        *length = 0;
        return MHD_YES;
    }
    if (!exchange->is_draining)
        exchange_handle(server->service, exchange->route, &exchange->request, &exchange->response);
    return send_response(server, connection, &exchange->response);
}

static void *on_target(void *context, const char *target, struct MHD_Connection *connection) {
    (void)context, (void)connection;
    Exchange *exchange = memory_zeroed(1, sizeof *exchange);
    exchange->request = request_new("", target);
    return exchange;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code) {
    (void)context, (void)connection, (void)code;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    request_free(&exchange->request);
    response_free(&exchange->response);
    free(exchange);
    *state = NULL;
}

static void on_timer(uv_timer_t *timer) {
    Server *server = timer->data;
    MHD_UNSIGNED_LONG_LONG milliseconds;
    MHD_run(server->daemon);
    if (MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES)
        uv_timer_start(&server->timer, on_timer, MAX(1, milliseconds), 0); /* with 0, libuv would run only timers */
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    on_timer(&((Server *)poll->data)->timer);
}

static Error *listen_on(const char *address, int *socket_fd) {
    const char *colon = strrchr(address, ':');
    AUTO_FREE char *host = !colon || colon == address ? string_copy("127.0.0.1")
                           : *address == '['          ? string_until(address + 1, "]")
                                                      : string_copy_bytes(address, (size_t)(colon - address));
    int64_t port = -1;
    if (!units_parse_integer(colon ? colon + 1 : address, &port) || port > UINT16_MAX)
        return error_new(ERROR_INPUT, "cannot listen on \"%s\": expected HOST:PORT, such as %s", address,
                         DEFAULT_ADDRESS);
    struct addrinfo *found;
    int failure = getaddrinfo(string_equal(host, "localhost") ? "127.0.0.1" : host, colon ? colon + 1 : address,
                              &(struct addrinfo){.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM}, &found);
    if (failure)
        return error_new(ERROR_INPUT, "cannot listen on %s: %s", address, gai_strerror(failure));
    *socket_fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listens = *socket_fd >= 0 && setsockopt(*socket_fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                   bind(*socket_fd, found->ai_addr, found->ai_addrlen) == 0 && listen(*socket_fd, BACKLOG) == 0;
    Error *error = listens ? NULL : error_system(ERROR_INPUT, "cannot listen on %s", address);
    freeaddrinfo(found);
    if (error)
        file_close_at(socket_fd);
    return error;
}

static char *describe_socket(int socket_fd, bool *is_loopback) {
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(socket_fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    *is_loopback = string_starts(host, "127.") || string_equal(host, "::1");
    const char *reached = string_equal(host, "0.0.0.0") ? "127.0.0.1" : string_equal(host, "::") ? "::1" : host;
    return string_format(strchr(reached, ':') ? "http://[%s]:%s" : "http://%s:%s", reached, port);
}

Error *server_start(uv_loop_t *loop, Service *service, const char *address, Server **out, char **url) {
    int socket_fd = -1;
    Error *error = listen_on(address ? address : DEFAULT_ADDRESS, &socket_fd);
    if (error && !address) {
        progress_log("%s; taking a free port", error->message);
        error_free(error);
        error = listen_on("127.0.0.1:0", &socket_fd);
    }
    TRY(error);
    *url = describe_socket(socket_fd, &service->is_loopback);
    Server *server = memory_zeroed(1, sizeof *server);
    *server = (Server){service, .poll.data = server, .timer.data = server, .open_handles = 2};
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL, 0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, socket_fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_URI_LOG_CALLBACK, on_target, NULL, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_END);
    if (!server->daemon) {
        free(server);
        return error_new(ERROR_FAILED, "libmicrohttpd does not start");
    }
    uv_timer_init(loop, &server->timer);
    uv_poll_init(loop, &server->poll, MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&server->poll, UV_READABLE, on_ready);
    *out = server;
    return NULL;
}

static void on_closed(uv_handle_t *handle) {
    Server *server = handle->data;
    if (--server->open_handles)
        return;
    MHD_stop_daemon(server->daemon);
    free(server);
}

void server_stop(Server *server) {
    if (!server)
        return;
    uv_close((uv_handle_t *)&server->poll, on_closed);
    uv_close((uv_handle_t *)&server->timer, on_closed);
}
