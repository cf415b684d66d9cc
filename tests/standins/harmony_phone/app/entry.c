/* The app's native library. Each function returns the address that the runtime would record for its call. */
void *keep_player(void);
void *draw_cover(void);
void *cache_class(void);

static void *call_runtime(void) {
    return __builtin_return_address(0);
}

void *keep_player(void) {
    return call_runtime(); /* refers */
}

void *draw_cover(void) {
    return call_runtime(); /* makes */
}

void *cache_class(void) {
    return call_runtime();
}
