/* Runs the target that $LEAKLAB_FUZZ_TARGET names under libFuzzer. Paths on its command line must be absolute. */
#include "sandbox.h"
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static const FuzzTarget *target;
    if (!target) {
        target = target_named(getenv("LEAKLAB_FUZZ_TARGET"));
        sandbox_enter();
    }
    target_run(target, bytes, length);
    return 0;
}
