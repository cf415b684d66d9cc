/* A Node-API addon. Each function takes whether it should leak, and a value. cases.py has the labels. */
#include <malloc.h>
#include <node/node_api.h>
#include <stdlib.h>

typedef struct {
    bool leaky;
    napi_value value;
} Call;

static Call read_call(napi_env env, napi_callback_info info) {
    size_t count = 2;
    napi_value words[2];
    napi_get_cb_info(env, info, &count, words, NULL, NULL);
    Call call = {.value = words[1]};
    napi_get_value_bool(env, words[0], &call.leaky);
    return call;
}

static void free_data(napi_env env, void *data, void *hint) {
    (void)env, (void)hint;
    free(data);
}

static napi_value set_callback(napi_env env, napi_callback_info info) {
    static napi_ref current;
    Call call = read_call(env, info);
    if (current && !call.leaky)
        napi_delete_reference(env, current);
    napi_create_reference(env, call.value, 1, &current);
    return NULL;
}

static napi_value track_weakly(napi_env env, napi_callback_info info) {
    static napi_ref recent[200];
    static unsigned made;
    Call call = read_call(env, info);
    napi_ref *slot = &recent[made++ % 200];
    if (*slot && !call.leaky)
        napi_delete_reference(env, *slot);
    napi_create_reference(env, call.value, 0, slot);
    return NULL;
}

static napi_value wrap_decoder(napi_env env, napi_callback_info info) {
    Call call = read_call(env, info);
    napi_wrap(env, call.value, calloc(1, 600), call.leaky ? NULL : free_data, NULL, NULL);
    return NULL;
}

static napi_value hash_text(napi_env env, napi_callback_info info) {
    Call call = read_call(env, info);
    size_t length = 0;
    napi_get_value_string_utf8(env, call.value, NULL, 0, &length);
    char *text = malloc(length + 1);
    napi_value result = NULL;
    napi_get_value_string_utf8(env, call.value, text, length + 1, &length);
    napi_create_string_utf8(env, text, length / 2, &result);
    if (!call.leaky)
        free(text);
    return result;
}

typedef struct {
    napi_async_work work;
    napi_ref callback;
    bool leaky;
} Job;

static void run_job(napi_env env, void *job) {
    (void)env, (void)job;
}

static void finish_job(napi_env env, napi_status status, void *data) {
    (void)status;
    Job *job = data;
    napi_value callback, receiver;
    napi_get_reference_value(env, job->callback, &callback);
    napi_get_global(env, &receiver);
    napi_call_function(env, receiver, callback, 0, NULL, NULL);
    if (!job->leaky)
        napi_delete_reference(env, job->callback);
    napi_delete_async_work(env, job->work);
    free(job);
}

static napi_value start_job(napi_env env, napi_callback_info info) {
    Call call = read_call(env, info);
    Job *job = malloc(sizeof *job);
    if (!job)
        abort();
    job->leaky = call.leaky;
    napi_value name;
    napi_create_string_utf8(env, "job", NAPI_AUTO_LENGTH, &name);
    napi_create_reference(env, call.value, 1, &job->callback);
    napi_create_async_work(env, NULL, name, run_job, finish_job, job, &job->work);
    napi_queue_async_work(env, job->work);
    return NULL;
}

static napi_value request_frame(napi_env env, napi_callback_info info) {
    Call call = read_call(env, info);
    napi_deferred deferred;
    napi_value promise;
    napi_create_promise(env, &deferred, &promise);
    if (!call.leaky)
        napi_resolve_deferred(env, deferred, call.value);
    return promise;
}

static napi_value native_bytes(napi_env env, napi_callback_info info) {
    (void)info;
    struct mallinfo2 heap = mallinfo2();
    napi_value bytes;
    napi_create_double(env, (double)(heap.uordblks + heap.hblkhd), &bytes);
    return bytes;
}

NAPI_MODULE_INIT() {
    const napi_property_descriptor functions[] = {
        {.utf8name = "setCallback", .method = set_callback}, {.utf8name = "trackWeakly", .method = track_weakly},
        {.utf8name = "wrapDecoder", .method = wrap_decoder}, {.utf8name = "hashText", .method = hash_text},
        {.utf8name = "startJob", .method = start_job},       {.utf8name = "requestFrame", .method = request_frame},
        {.utf8name = "nativeBytes", .method = native_bytes},
    };
    napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
    return exports;
}
