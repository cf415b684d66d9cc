/* Finds the entry of .eh_frame (FDE) that describes a function, and the common entry (CIE) that it refers to. */
#pragma once

#include "dwarf.h"

typedef struct {
    Reader common_program, program;
    uint64_t begin; /* the function's address */
    uint64_t code_unit, return_register;
    int64_t data_unit;
    uint8_t address_encoding;
    bool has_extras, is_signal_frame;
} Fde;

bool fde_find(const uint8_t *header, uintptr_t address, Fde *fde);
