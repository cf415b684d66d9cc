/* A Node-API addon whose one function loses a block. It declares what it uses, and so needs no headers. */
#include <stdlib.h>

typedef void *Callback(void *environment, void *call);
int napi_create_function(void *environment, const char *name, size_t length, Callback *callback, void *data,
                         void **result);
void *napi_register_module_v1(void *environment, void *exports);

static void *volatile latest;

static void *lose(void *environment, void *call) {
    (void)environment, (void)call;
    latest = malloc(3000); /* addon */
    return NULL;
}

void *napi_register_module_v1(void *environment, void *exports) {
    napi_create_function(environment, "lose", 4, lose, NULL, &exports);
    return exports;
}
