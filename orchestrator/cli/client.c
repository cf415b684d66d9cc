#include "orchestrator/cli/client.h"

#include "base/files.h"
#include "base/secrets.h"
#include "orchestrator/api/exchange.h"

#include <fcntl.h>

enum { LARGEST_FILE = 4096 };
static const double REQUEST_SECONDS = 30, RETRYING_SECONDS = 30, PAUSE_SECONDS = 0.5;

typedef struct {
    char *url, *token;
} Address;

static void address_free(Address *address) {
    free(address->url);
    free(address->token);
}

static char *read_in_home(const Client *client, const char *name) {
    AUTO_FREE char *path = path_join(client->arguments->home, name), *text = file_tail(path, LARGEST_FILE);
    return string_until(text, "");
}

/* The lock shows that the address is not stale: by now, anything could be listening there. */
static Address find_own_service(const Client *client) {
    AUTO_FREE char *lock = path_join(client->arguments->home, SERVICE_LOCK);
    AUTO_CLOSE int file = -1;
    AUTO_ERROR Error *held = file_exists(lock) ? file_lock_shared(lock, 0, &file) : NULL;
    AUTO_FREE char *text = held && held->kind == ERROR_TIMEOUT ? read_in_home(client, SERVICE_ADDRESS) : NULL;
    AUTO_JSON json_t *address = text ? json_loads(text, 0, NULL) : NULL;
    return address ? (Address){json_copy_text(address, "url"), read_in_home(client, SERVICE_TOKEN)} : (Address){0};
}

/* The home's token goes to no other server than the home's. */
static Address find_service(const Client *client) {
    const char *server = arguments_option(client->arguments, "server") ? arguments_option(client->arguments, "server")
                                                                       : getenv("LEAKLAB_SERVER"),
               *token = getenv("LEAKLAB_TOKEN");
    Address address = find_own_service(client);
    if (!server || !*server)
        return address;
    char *url = string_copy_bytes(server, strlen(server) - string_ends(server, "/"));
    if ((token && *token) || !string_equal(url, address.url))
        string_replace(&address.token, token && *token ? string_copy(token) : NULL);
    string_replace(&address.url, url);
    return address;
}

static Error *ask_store(Client *client, const char *method, const char *target, const json_t *body, long *status,
                        json_t **reply) {
    if (!client->store) {
        lab_free(&client->lab);
        TRY(lab_from_arguments(client->arguments, &client->lab));
        TRY(store_from_arguments(client->arguments, &client->lab, body || folder_exists(client->arguments->home),
                                 &client->store));
    }
    CLEANUP(request_free) Request request = request_new(method, target);
    CLEANUP(response_free) Response response = {0};
    if (body)
        json_write(&request.body, body, false);
    const Endpoint *route = exchange_route(&request, &response);
    if (route)
        exchange_handle(&(Service){client->store, &client->lab}, route, &request, &response);
    *status = response.status;
    return json_parse(text_string(&response.body), response.body.length, reply);
}

static Error *ask_once(Client *client, const char *method, const char *target, json_t *body, json_t **reply) {
    CLEANUP(address_free) Address address = find_service(client);
    AUTO_JSON json_t *answer = NULL;
    AUTO_FREE char *url = address.url ? string_format("%s%s", address.url, target) : NULL;
    long status = 0;
    client->is_served = url != NULL;
    client->http = client->http ? client->http : http_client_new();
    if (address.token)
        secrets_add(address.token);
    TRY(url ? error_prefix(http_send_json(client->http, method, url, address.token, json_incref(body),
                                          deadline_in(REQUEST_SECONDS), &status, &answer),
                           "%s", address.url)
            : ask_store(client, method, target, body, &status, &answer));
    if (status < 300 && json_is_object(answer)) {
        *reply = json_incref(answer);
        return NULL;
    }
    ErrorKind kind = status >= 500 ? ERROR_FAILED : ERROR_INPUT;
    return json_get_text(answer, "error")
               ? error_new(kind, "%s", json_get_text(answer, "error"))
               : error_new(kind, "%s answers with status %ld, and not as leaklab does", url, status);
}

Error *client_ask(Client *client, const char *method, const char *target, json_t *body, json_t **reply) {
    AUTO_JSON json_t *owned = body;
    bool was_served = client->is_served;
    /* A server that was never there is named at once. */
    for (Deadline deadline =
             deadline_in(was_served || !arguments_option(client->arguments, "server") ? RETRYING_SECONDS : 2);
         ;) {
        Error *error = ask_once(client, method, target, owned, reply);
        if (!error || error->kind == ERROR_INPUT || error->kind == ERROR_INTERRUPTED || deadline_passed(deadline))
            return error;
        error_free(error);
        TRY(wait_seconds(PAUSE_SECONDS));
    }
}

Error *client_post_file(Client *client, const char *target, const char *path, long *status, json_t **reply) {
    enum { SLOWEST_BYTES_A_SECOND = 50 << 10 };
    CLEANUP(address_free) Address address = find_service(client);
    CLEANUP(http_response_free) HttpResponse response = {0};
    AUTO_STRINGS Strings headers = {0};
    if (!address.url)
        return error_new(ERROR_INPUT,
                         "name the lab with --server or $LEAKLAB_SERVER, and its token with $LEAKLAB_TOKEN");
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return error_system(ERROR_FAILED, "%s", path);
    AUTO_FREE char *url = string_format("%s%s", address.url, target);
    if (address.token) {
        secrets_add(address.token);
        strings_addf(&headers, "Authorization: Bearer %s", address.token);
    }
    client->http = client->http ? client->http : http_client_new();
    TRY(error_prefix(http_send(client->http, &(HttpRequest){"POST", url, .headers = headers, .from_file = &file},
                               deadline_in(REQUEST_SECONDS + file_size(path) / SLOWEST_BYTES_A_SECOND), &response),
                     "%s", address.url));
    *status = response.status;
    *reply = json_loadb(text_string(&response.body), response.body.length, 0, NULL);
    return NULL;
}

void client_close(Client *client) {
    http_client_free(client->http);
    store_close(&client->store);
    lab_free(&client->lab);
}
