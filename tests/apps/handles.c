/* A Node-API addon with each misuse of handles, and its correct twin. It declares what it uses, and so needs no
 * headers. It exports one function: run(mode, value). */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef void *Callback(void *env, void *call);
int napi_create_function(void *env, const char *name, size_t length, Callback *callback, void *data, void **result);
int napi_get_cb_info(void *env, void *call, size_t *count, void **arguments, void **self, void **data);
int napi_get_value_string_utf8(void *env, void *value, char *text, size_t size, size_t *length);
int napi_create_object(void *env, void **result);
int napi_create_double(void *env, double number, void **result);
int napi_create_reference(void *env, void *value, uint32_t strength, void **result);
int napi_delete_reference(void *env, void *reference);
int napi_open_handle_scope(void *env, void **scope);
int napi_close_handle_scope(void *env, void *scope);
int napi_create_promise(void *env, void **deferred, void **promise);
int napi_resolve_deferred(void *env, void *deferred, void *value);
int napi_create_async_work(void *env, void *resource, void *name, void (*perform)(void *, void *), void *finish,
                           void *data, void **work);
int napi_delete_async_work(void *env, void *work);
int napi_get_uv_event_loop(void *env, void **loop);
int uv_timer_init(void *loop, void *timer);
int uv_timer_start(void *timer, void (*callback)(void *), uint64_t after, uint64_t every);
int uv_queue_work(void *loop, void *work, void (*perform)(void *), void (*finish)(void *, int));
void uv_close(void *handle, void (*closed)(void *));
void *napi_register_module_v1(void *env, void *exports);

typedef struct {
    void *uv[64];
    void *env;
    char mode[16];
} Job;

static void make_value(const Job *job) {
    void *scope = NULL, *value;
    if (!strstr(job->mode, "unscoped"))
        napi_open_handle_scope(job->env, &scope); /* opens */
    napi_create_object(job->env, &value);         /* makes */
    if (scope && !strstr(job->mode, "unclosed"))
        napi_close_handle_scope(job->env, scope);
}

static void on_timer(void *job) {
    make_value(job);
    uv_close(job, free);
}

static void perform(void *job) {
    (void)job;
}

static void after_work(void *job, int status) {
    (void)status;
    make_value(job);
    free(job);
}

static void perform_task(void *env, void *data) {
    (void)env, (void)data;
}

static void *run(void *env, void *call) {
    void *arguments[2], *loop, *reference, *result = NULL;
    Job *job = calloc(1, sizeof *job);
    if (!job)
        abort();
    job->env = env;
    napi_get_cb_info(env, call, &(size_t){2}, arguments, NULL, NULL);
    napi_get_value_string_utf8(env, arguments[0], job->mode, sizeof job->mode, NULL);
    napi_get_uv_event_loop(env, &loop);
    napi_create_reference(env, arguments[1], !strstr(job->mode, "weak"), &reference); /* refers */
    if (!strstr(job->mode, "kept"))
        napi_delete_reference(env, reference);
    void *deferred, *task;
    napi_create_promise(env, &deferred, &result); /* promises */
    if (!strstr(job->mode, "pending"))
        napi_resolve_deferred(env, deferred, arguments[0]);
    napi_create_async_work(env, NULL, arguments[0], perform_task, NULL, NULL, &task); /* plans */
    if (!strstr(job->mode, "task"))
        napi_delete_async_work(env, task);
    napi_create_double(env, 2.5, &result);
    if (strstr(job->mode, "now"))
        make_value(job);
    if (strstr(job->mode, "work"))
        uv_queue_work(loop, job, perform, after_work);
    else if (uv_timer_init(loop, job) == 0)
        uv_timer_start(job, on_timer, 0, 0);
    return result; /* NOLINT(clang-analyzer-unix.Malloc): libuv has the job */
}

void *napi_register_module_v1(void *env, void *exports) {
    void *cached;
    napi_create_function(env, "run", 3, run, NULL, &exports);
    napi_create_reference(env, exports, 1, &cached);
    return exports;
}
