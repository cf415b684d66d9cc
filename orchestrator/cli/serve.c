/* `serve` and `worker`. */
#include "base/crypto.h"
#include "base/files.h"
#include "base/secrets.h"
#include "orchestrator/api/guard.h"
#include "orchestrator/api/server.h"
#include "orchestrator/cli/client.h"
#include "reports/documents.h"
#include "reports/progress.h"

#include <unistd.h>

typedef struct {
    uv_loop_t loop;
    uv_signal_t signals[3];
    Lab lab;
    Store *store;
    WorkerOptions options;
    Worker *worker;
    Service service;
    Server *server;
    char *token, *url;
    char name[256];
    int lock;
} Daemon;

static void on_signal(uv_signal_t *handle, int number) {
    Daemon *daemon = handle->data;
    progress_log("SIG%s: handing the running jobs back, then stopping", sigabbrev_np(number));
    server_stop(daemon->server);
    daemon->server = NULL;
    worker_shut_down(daemon->worker);
}

/* Their handles keep nothing running. A hangup that nohup has turned off stays off. */
static void catch_signals(Daemon *daemon) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction earlier;
        daemon->signals[i].data = daemon;
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        if (numbers[i] != SIGHUP || (sigaction(SIGHUP, NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN))
            uv_signal_start(&daemon->signals[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&daemon->signals[i]);
    }
}

static void list_child_words(const Arguments *arguments, const Daemon *daemon, Strings *words) {
    AUTO_FREE char *lab = daemon->lab.file ? path_absolute(daemon->lab.file) : NULL;
    strings_addf(words, "--home=%s", store_home(daemon->store));
    if (lab)
        strings_addf(words, "--lab=%s", lab);
    vector_each (variable, &arguments->overrides)
        strings_addf(words, "--set=%s=%s", variable->name, variable->value);
}

/* It stays the same across restarts, so that a browser stays signed in. Deleting the file renews it. */
static Error *load_token(Daemon *daemon) {
    enum { LARGEST = 200, SHORTEST = 20 };
    AUTO_FREE char *path = path_join(store_home(daemon->store), SERVICE_TOKEN), *kept = file_tail(path, LARGEST);
    daemon->token = string_until(kept, "");
    if (strlen(daemon->token) < SHORTEST) {
        string_replace(&daemon->token, NULL);
        TRY(crypto_token(&daemon->token));
        TRY(file_replace_private(path, &(Text){daemon->token, strlen(daemon->token)}));
    }
    secrets_add(daemon->token);
    return NULL;
}

static Error *open_service(const Arguments *arguments, Daemon *daemon) {
    AUTO_FREE char *lock = path_join(store_home(daemon->store), SERVICE_LOCK),
                   *address = path_join(store_home(daemon->store), SERVICE_ADDRESS);
    AUTO_ERROR Error *held = file_lock(lock, 2, &daemon->lock);
    if (held)
        return error_new(ERROR_INPUT, "%s",
                         held->kind == ERROR_TIMEOUT ? "a service is running already in this home" : held->message);
    unlink(address);
    TRY(load_token(daemon));
    daemon->service = (Service){daemon->store, &daemon->lab, .token = daemon->token};
    return server_start(&daemon->loop, &daemon->service,
                        arguments_option(arguments, "listen") ? arguments_option(arguments, "listen")
                                                              : daemon->lab.listen,
                        &daemon->server, &daemon->url);
}

static Error *invite(Daemon *daemon, json_t *document) {
    AUTO_FREE char *code = NULL;
    TRY(guard_invite(&daemon->service, &code));
    AUTO_FREE char *link =
        string_format("%s/login/%s", daemon->lab.public_url ? daemon->lab.public_url : daemon->url, code);
    json_put_text(document, "sign_in", link);
    progress_log("this link signs in, once and within an hour: %s", link);
    return NULL;
}

static Error *announce(const Arguments *arguments, Daemon *daemon) {
    AUTO_FREE char *address = path_join(store_home(daemon->store), SERVICE_ADDRESS);
    AUTO_JSON json_t *document = document_new();
    AUTO_TEXT Text text = {0};
    json_put_text(document, "url", daemon->url);
    json_put_text(document, "worker", daemon->options.name);
    json_object_set_new(document, "pid", json_integer(getpid()));
    json_write(&text, document, false);
    if (daemon->url) {
        TRY(file_replace(address, &text));
        progress_log("listening on %s%s", daemon->url,
                     daemon->service.is_loopback ? "" : "; it is open to the network, without TLS");
        TRY(invite(daemon, document));
    }
    progress_log("the worker %s is ready, with %lld slots", daemon->options.name, (long long)daemon->lab.queue.slots);
    return arguments->json ? print_document(json_incref(document)) : NULL;
}

static Error *start(const Arguments *arguments, bool is_service, Daemon *daemon) {
    TRY(lab_from_arguments(arguments, &daemon->lab));
    TRY(arguments_integer(arguments, "slots", 0, 1000, &daemon->lab.queue.slots));
    StorePlace place = place_from_arguments(arguments, &daemon->lab);
    TRY(store_open(&place, true, &daemon->store)); /* with the usual patience, since it may have to migrate */
    store_close(&daemon->store);
    place.patience = worker_patience(&daemon->lab);
    TRY(store_open(&place, true, &daemon->store));
    gethostname(daemon->name, sizeof daemon->name - 1);
    daemon->options =
        (WorkerOptions){daemon->store, &daemon->lab,
                        arguments_option(arguments, "name") ? arguments_option(arguments, "name") : daemon->name,
                        .is_service = is_service};
    list_child_words(arguments, daemon, &daemon->options.words);
    TRY(is_service ? open_service(arguments, daemon) : NULL);
    TRY(lab_remember(daemon->store, &daemon->lab));
    TRY(worker_start(&daemon->loop, &daemon->options, &daemon->worker));
    daemon->service.worker = daemon->worker;
    catch_signals(daemon);
    return announce(arguments, daemon);
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static Error *run_daemon(const Arguments *arguments, bool is_service) {
    Daemon daemon = {.lock = -1};
    uv_loop_init(&daemon.loop);
    Error *error = start(arguments, is_service, &daemon);
    if (error)
        server_stop(daemon.server);
    else
        uv_run(&daemon.loop, UV_RUN_DEFAULT);
    uv_walk(&daemon.loop, close_handle, NULL);
    uv_run(&daemon.loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon.loop);
    worker_free(daemon.worker);
    strings_free(&daemon.options.words);
    store_close(&daemon.store);
    lab_free(&daemon.lab);
    file_close_at(&daemon.lock);
    free(daemon.service.invitation);
    free(daemon.token);
    free(daemon.url);
    return error;
}

static Error *serve(const Arguments *arguments, ExitCode *exit_code) {
    *exit_code = EXIT_OK;
    return run_daemon(arguments, true);
}

static Error *work(const Arguments *arguments, ExitCode *exit_code) {
    *exit_code = EXIT_OK;
    return run_daemon(arguments, false);
}

#define WORKER_OPTIONS \
    LAB_OPTION, {"name", "NAME", "of this worker (default: the host's name)", 0}, { \
        "slots", "N", "how many jobs without a device run here at once (default: the number of cores)", 0 \
    }

static const Option SERVE_OPTIONS[] = {{"listen", "HOST:PORT", "default: 127.0.0.1:8460", 0}, WORKER_OPTIONS, {0}};

const CliCommand SERVE_COMMAND = {"serve",       "",   "run the lab: its schedules, queue, API and dashboard", 0, 0,
                                  SERVE_OPTIONS, serve};
const CliCommand WORKER_COMMAND = {
    "worker", "", "run the lab's jobs on one more host", 0, 0, (const Option[]){WORKER_OPTIONS, {0}}, work};
