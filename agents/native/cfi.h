/* Reads from a module's .eh_frame how to get from a function to its caller. */
#pragma once

#include <stdint.h>

/* What the canonical frame address (CFA), the caller's stack pointer, is computed from. */
typedef enum {
    STEP_NONE, /* the outermost frame, a signal's frame, or code without a usable description */
    STEP_FROM_SP,
    STEP_FROM_FP,
    STEP_REALIGNED, /* the CFA is stored at an offset from the frame pointer, and the caller's frame pointer at it */
} StepKind;

typedef struct {
    int32_t cfa_offset;
    int32_t return_offset, fp_offset; /* from the CFA; an fp_offset of 0 means that the register is unchanged */
    StepKind kind;
} Step;

/* `header` is the module's .eh_frame_hdr, and `address` lies within a call instruction. */
Step cfi_step(const uint8_t *header, uintptr_t address);
