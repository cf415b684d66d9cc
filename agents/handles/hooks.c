#include "hooks.h"

#include "live.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { UV_CHECK = 2, MOST_SCHEDULERS = 64 };

#define CALLER __builtin_return_address(0)

typedef struct {
    void *caller;
    char script_stack[SCRIPT_STACK_BYTES];
} Scheduler;

/* V8 keeps the level at which scopes are sealed right after the current one; no scope is open while they are equal. */
typedef struct {
    const int *levels;
    int rescue_level; /* 0 without a rescue */
    Env env, rescue_env;
    Scope rescue;
    void *rescue_check;
    const char *scheduled_by;
    Scheduler *schedulers[MOST_SCHEDULERS];
} Thread;

static _Thread_local Thread self;
static bool knows_levels;
static pthread_key_t thread_end;
static const int ALWAYS_OPEN[2] = {-1, 0};

static void end_thread(void *unused) {
    (void)unused;
    live_drop_all();
    for (size_t i = 0; i < MOST_SCHEDULERS; i++)
        free(self.schedulers[i]);
}

void hooks_start(void) {
    void *isolate = node.current_isolate(), *seal[8];
    pthread_key_create(&thread_end, end_thread);
    if (isolate && node.scope_level && node.seal && node.unseal) {
        const volatile int *levels = node.scope_level(isolate);
        int level = levels[0], sealed = levels[1];
        node.seal(seal, isolate);
        knows_levels = level > sealed && levels[0] == level && levels[1] == level;
        node.unseal(seal);
        knows_levels &= levels[1] == sealed;
    }
    if (!knows_levels)
        tally_set_flag(HANDLES_SCOPES_UNSEEN);
}

/* False on a thread that runs no JavaScript, where Node-API must not be used at all. */
static bool meet_thread(void) {
    void *isolate = self.levels ? NULL : node.current_isolate();
    if (isolate) {
        self.levels = knows_levels ? node.scope_level(isolate) : ALWAYS_OPEN;
        pthread_setspecific(thread_end, &self);
    }
    return self.levels != NULL;
}

static inline bool has_scope(void) {
    return self.levels && self.levels[0] != self.levels[1] && self.levels[0] != self.rescue_level;
}

static Site *count(SiteKind kind, void *caller, Env env) {
    Site *site = tally_site(kind, caller);
    if (site && tally_raise(site)) {
        char script_stack[SCRIPT_STACK_BYTES] = "";
        if (env && !self.scheduled_by)
            node_script_stack(env, script_stack, sizeof script_stack);
        tally_keep_stacks(site, caller, self.scheduled_by ? self.scheduled_by : script_stack);
    }
    return site;
}

/* A scope that the addon has left open above the rescue must stay valid, and keeps the rescue open too. */
static void end_rescue(void *check) {
    if (self.rescue_level && self.levels[0] == self.rescue_level) {
        node.close_handle_scope(self.rescue_env, self.rescue);
        self.rescue_level = 0;
        node.check_stop(check);
    }
}

static void close_rescue_check(void *check) {
    self.rescue_check = NULL;
    node.close(check, free);
}

/* Node would abort here. The scope that keeps it alive is closed when the event loop next comes round. */
static void rescue(Env env) {
    void *loop;
    if (self.levels[0] == self.rescue_level || node.open_handle_scope(env, &self.rescue) != NAPI_OK)
        return;
    self.rescue_env = env;
    self.rescue_level = self.levels[0];
    if (!self.rescue_check && node.get_uv_event_loop(env, &loop) == NAPI_OK &&
        (self.rescue_check = calloc(1, node.handle_size(UV_CHECK)))) {
        node.check_init(loop, self.rescue_check);
        node.unref(self.rescue_check);
        node.add_env_cleanup_hook(env, close_rescue_check, self.rescue_check);
    }
    if (self.rescue_check)
        node.check_start(self.rescue_check, end_rescue);
}

/* Returns whether the call may go ahead. */
static bool make_without_scope(Env env, void *caller) {
    bool runs_scripts = meet_thread();
    if (has_scope())
        return true;
    count(SITE_UNSCOPED, caller, NULL);
    if (runs_scripts)
        rescue(env);
    return runs_scripts;
}

/* No function has more than seven other integers and one double, and passing on registers that it does not use is
 * harmless. */
typedef int Maker(Env, void *, void *, void *, void *, void *, void *, void *, double);

#define MAKER(name) \
    static Maker *real_##name; \
    static int hook_##name(Env env, void *a, void *b, void *c, void *d, void *e, void *f, void *g, double number) { \
        if (!has_scope() && !make_without_scope(env, CALLER)) \
            return NAPI_INVALID_ARGUMENT; \
        self.env = env; \
        return real_##name(env, a, b, c, d, e, f, g, number); \
    }
#include "makers.h"
#undef MAKER

static int keep(int status, SiteKind kind, void *caller, Env env, void *const *made) {
    Live *entry = status == NAPI_OK && made && meet_thread() ? live_put(*made) : NULL;
    if (entry) {
        if (entry->site)
            tally_lower(entry->site);
        self.env = env;
        *entry =
            (Live){entry->next, entry->key, count(kind, caller, kind == SITE_OPEN_SCOPE || has_scope() ? env : NULL),
                   kind == SITE_REFERENCE ? env : NULL};
    }
    return status;
}

#define OPENER(name) \
    static int (*real_##name)(Env, Scope *); \
    static int hook_##name(Env env, Scope *scope) { \
        return keep(real_##name(env, scope), SITE_OPEN_SCOPE, CALLER, env, scope); \
    }
#define CLOSER(name) \
    static int (*real_##name)(Env, void *); \
    static int hook_##name(Env env, void *handle) { \
        live_drop(handle); \
        return real_##name(env, handle); \
    }
#define WRAPPER(name) \
    static int (*real_##name)(Env, Value, void *, void *, void *, Reference *); \
    static int hook_##name(Env env, Value object, void *data, void *finalize, void *hint, Reference *reference) { \
        return keep(real_##name(env, object, data, finalize, hint, reference), SITE_REFERENCE, CALLER, env, \
                    reference); \
    }
#define SETTLER(name) \
    static int (*real_##name)(Env, void *, Value); \
    static int hook_##name(Env env, void *deferred, Value value) { \
        live_drop(deferred); \
        return real_##name(env, deferred, value); \
    }
OPENER(napi_open_handle_scope)
OPENER(napi_open_escapable_handle_scope)
CLOSER(napi_close_handle_scope)
CLOSER(napi_close_escapable_handle_scope)
CLOSER(napi_delete_reference)
CLOSER(napi_delete_async_work)
SETTLER(napi_resolve_deferred)
SETTLER(napi_reject_deferred)
WRAPPER(napi_wrap)
WRAPPER(napi_add_finalizer)

static int (*real_napi_create_reference)(Env, Value, uint32_t, Reference *);
static int hook_napi_create_reference(Env env, Value value, uint32_t strength, Reference *reference) {
    return keep(real_napi_create_reference(env, value, strength, reference), SITE_REFERENCE, CALLER, env, reference);
}

static int (*real_napi_create_promise)(Env, void **, Value *);
static int hook_napi_create_promise(Env env, void **deferred, Value *promise) {
    if (!has_scope() && !make_without_scope(env, CALLER))
        return NAPI_INVALID_ARGUMENT;
    return keep(real_napi_create_promise(env, deferred, promise), SITE_PROMISE, CALLER, env, deferred);
}

static int (*real_napi_create_async_work)(Env, Value, Value, void *, void *, void *, void **);
static int hook_napi_create_async_work(Env env, Value resource, Value name, void *perform, void *finish, void *data,
                                       void **work) {
    return keep(real_napi_create_async_work(env, resource, name, perform, finish, data, work), SITE_WORK, CALLER, env,
                work);
}

/* A raw callback has no JavaScript stack, so the one that scheduled it is kept, once for each place that schedules. */
static const char *scheduling_stack(void *caller) {
    if (self.scheduled_by || !self.env || !has_scope())
        return self.scheduled_by;
    for (Scheduler **known = self.schedulers; known < self.schedulers + MOST_SCHEDULERS; known++) {
        if (!*known && (*known = calloc(1, sizeof **known))) {
            (*known)->caller = caller;
            node_script_stack(self.env, (*known)->script_stack, SCRIPT_STACK_BYTES);
        }
        if (*known && (*known)->caller == caller)
            return (*known)->script_stack;
    }
    return NULL;
}

static bool remember_callback(void *handle, void (*callback)(void), void *caller) {
    Live *entry = callback && self.levels ? live_put(handle) : NULL;
    if (entry) {
        entry->callback = callback;
        entry->script_stack = scheduling_stack(caller);
    }
    return entry != NULL;
}

static void run_callback(void *handle, int status, bool is_work) {
    const Live *found = live_get(handle);
    Live entry = found ? *found : (Live){0};
    if (is_work)
        live_drop(handle);
    self.scheduled_by = entry.script_stack;
    if (entry.callback && is_work)
        ((void (*)(void *, int))entry.callback)(handle, status);
    else if (entry.callback)
        ((void (*)(void *))entry.callback)(handle);
    self.scheduled_by = NULL;
}

static void run_timer(void *timer) {
    run_callback(timer, 0, false);
}

static void finish_work(void *work, int status) {
    run_callback(work, status, true);
}

static int (*real_uv_timer_start)(void *, void (*)(void *), uint64_t, uint64_t);
static int hook_uv_timer_start(void *timer, void (*callback)(void *), uint64_t after, uint64_t every) {
    return real_uv_timer_start(timer, remember_callback(timer, (void (*)(void))callback, CALLER) ? run_timer : callback,
                               after, every);
}

static int (*real_uv_queue_work)(void *, void *, void *, void (*)(void *, int));
static int hook_uv_queue_work(void *loop, void *work, void *perform, void (*finish)(void *, int)) {
    return real_uv_queue_work(loop, work, perform,
                              remember_callback(work, (void (*)(void))finish, CALLER) ? finish_work : finish);
}

#define MAKER(name) {#name, (void *)hook_##name, (void **)&real_##name},
static const struct {
    const char *symbol;
    void *hook, **real;
} HOOKS[] = {
#include "keepers.h"
#include "makers.h"
};

void *hooks_find(const char *symbol) {
    for (size_t i = 0; i < sizeof HOOKS / sizeof *HOOKS; i++)
        if (strcmp(HOOKS[i].symbol, symbol) == 0 && (*HOOKS[i].real || (*HOOKS[i].real = dlsym(RTLD_DEFAULT, symbol))))
            return HOOKS[i].hook;
    return NULL;
}

static void write_object(const Live *entry, void *file) {
    Scope scope;
    Value value = NULL;
    if (!entry->env || !entry->site || node.open_handle_scope(entry->env, &scope) != NAPI_OK)
        return;
    if (node.get_reference_value(entry->env, entry->key, &value) == NAPI_OK && value)
        fprintf(file, "%u %u\n", tally_number(entry->site),
                node.object_id(node.heap_profiler(node.current_isolate()), value));
    node.close_handle_scope(entry->env, scope);
}

void hooks_write_objects(void) {
    int descriptor = node.heap_profiler && node.object_id ? tally_open_beside(HANDLES_OBJECTS_SUFFIX) : -1;
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file) {
        live_each(write_object, file);
        fclose(file);
    }
}
