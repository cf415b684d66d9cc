/* A Node-API addon that, as it loads, makes values in scopes and prints the CPU nanoseconds that one took. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

int napi_create_int32(void *env, int32_t number, void **result);
int napi_open_handle_scope(void *env, void **scope);
int napi_close_handle_scope(void *env, void *scope);
void *napi_register_module_v1(void *env, void *exports);

enum { SCOPES = 20000, VALUES_IN_A_SCOPE = 1000 };

void *napi_register_module_v1(void *env, void *exports) {
    clock_t start = clock();
    for (int i = 0; i < SCOPES; i++) {
        void *scope, *value;
        napi_open_handle_scope(env, &scope);
        for (int number = 0; number < VALUES_IN_A_SCOPE; number++)
            napi_create_int32(env, number, &value);
        napi_close_handle_scope(env, scope);
    }
    printf("%f\n", (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / SCOPES / VALUES_IN_A_SCOPE);
    return exports;
}
