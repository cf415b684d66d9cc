#include "node.h"

#include <dlfcn.h>
#include <string.h>

NodeApi node;

static bool find(void *slot, const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    memcpy(slot, &address, sizeof address);
    return address != NULL;
}

#define NAPI(name) find(&node.name, "napi_" #name)
#define UV(name) find(&node.name, "uv_" #name)

bool node_resolve(void) {
    find(&node.scope_level, "_ZN2v88internal11HandleScope21current_level_addressEPNS0_7IsolateE");
    find(&node.seal, "_ZN2v815SealHandleScopeC1EPNS_7IsolateE");
    find(&node.unseal, "_ZN2v815SealHandleScopeD1Ev");
    find(&node.heap_profiler, "_ZN2v87Isolate15GetHeapProfilerEv");
    find(&node.object_id, "_ZN2v812HeapProfiler11GetObjectIdENS_5LocalINS_5ValueEEE");
    return NAPI(open_handle_scope) && NAPI(close_handle_scope) && NAPI(is_exception_pending) &&
           NAPI(get_and_clear_last_exception) && NAPI(create_string_utf8) && NAPI(create_error) &&
           NAPI(get_named_property) && NAPI(get_value_string_utf8) && NAPI(get_reference_value) &&
           NAPI(get_uv_event_loop) && NAPI(add_env_cleanup_hook) && UV(handle_size) && UV(check_init) &&
           UV(check_start) && UV(check_stop) && UV(unref) && UV(close) &&
           find(&node.current_isolate, "_ZN2v87Isolate13TryGetCurrentEv");
}

/* The program may have replaced Error.prepareStackTrace with something that throws. */
void node_script_stack(Env env, char *text, size_t size) {
    Scope scope;
    Value message, error, stack;
    bool is_throwing = true;
    *text = '\0';
    if (node.is_exception_pending(env, &is_throwing) != NAPI_OK || is_throwing ||
        node.open_handle_scope(env, &scope) != NAPI_OK)
        return;
    if (node.create_string_utf8(env, "", 0, &message) != NAPI_OK ||
        node.create_error(env, NULL, message, &error) != NAPI_OK ||
        node.get_named_property(env, error, "stack", &stack) != NAPI_OK ||
        node.get_value_string_utf8(env, stack, text, size, NULL) != NAPI_OK)
        node.get_and_clear_last_exception(env, &error);
    node.close_handle_scope(env, scope);
    const char *frames = strchrnul(text, '\n');
    memmove(text, frames, strlen(frames) + 1);
}
