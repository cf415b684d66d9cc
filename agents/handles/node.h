/* What the agent uses of Node-API, libuv and V8. All of it is looked up at run time, since the agent is also loaded
 * into children that are not Node. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void *Env, *Value, *Scope, *Reference;
enum { NAPI_OK, NAPI_INVALID_ARGUMENT };

typedef struct {
    int (*open_handle_scope)(Env, Scope *);
    int (*close_handle_scope)(Env, Scope);
    int (*is_exception_pending)(Env, bool *);
    int (*get_and_clear_last_exception)(Env, Value *);
    int (*create_string_utf8)(Env, const char *, size_t, Value *);
    int (*create_error)(Env, Value, Value, Value *);
    int (*get_named_property)(Env, Value, const char *, Value *);
    int (*get_value_string_utf8)(Env, Value, char *, size_t, size_t *);
    int (*get_reference_value)(Env, Reference, Value *);
    int (*get_uv_event_loop)(Env, void **);
    int (*add_env_cleanup_hook)(Env, void (*)(void *), void *);
    size_t (*handle_size)(int);
    int (*check_init)(void *, void *);
    int (*check_start)(void *, void (*)(void *));
    int (*check_stop)(void *);
    void (*unref)(void *);
    void (*close)(void *, void (*)(void *));
    void *(*current_isolate)(void);
    /* These may be missing. */
    int *(*scope_level)(void *isolate);
    void (*seal)(void *storage, void *isolate);
    void (*unseal)(void *storage);
    void *(*heap_profiler)(void *isolate);
    uint32_t (*object_id)(void *profiler, Value);
} NodeApi;

extern NodeApi node;

/* False when this is no Node. */
bool node_resolve(void);
/* The JavaScript stack, a frame on each line; empty when none runs. Needs an open scope. */
void node_script_stack(Env env, char *text, size_t size);
