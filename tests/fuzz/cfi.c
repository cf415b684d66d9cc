/* The native agent's reader of .eh_frame. Like every unwinder it trusts the lengths and offsets of a loaded module, so
 * those are written here, and the input is what they enclose. */
#include "../../agents/native/cfi.h"
#include "targets.h"

enum { INDEX_BYTES = 20, FUNCTION_BYTES = 64 };

static void add_word(Text *text, size_t value) {
    text_add_bytes(text, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

/* A byte with the length of the common entry's body, that body, and the function's entry from after its range. */
bool fuzz_cfi(Input input) {
    if (!input.length)
        return false;
    size_t common = MIN(input.bytes[0], input.length - 1), own = input.length - 1 - common;
    AUTO_TEXT Text module = {0};
    text_add(&module, "\x01\x1b\x03\x3b");
    const size_t before[] = {0, 1, 0, INDEX_BYTES + 8 + common, 4 + common, 0};
    for (size_t i = 0; i < COUNT_OF(before); i++)
        add_word(&module, before[i]);
    text_add_bytes(&module, input.bytes + 1, common);
    add_word(&module, 12 + own);
    add_word(&module, module.length - INDEX_BYTES);
    add_word(&module, -module.length); /* the function starts where the index does */
    add_word(&module, FUNCTION_BYTES);
    text_add_bytes(&module, input.bytes + 1 + common, own);
    AUTO_FREE uint8_t *exact = memcpy(memory_zeroed(module.length, 1), module.data, module.length);
    return cfi_step(exact, (uintptr_t)exact + FUNCTION_BYTES / 2).kind != STEP_NONE;
}
