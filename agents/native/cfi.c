/* Of all registers it follows three: the stack pointer, the frame pointer and the return address. At a call, compiled
 * code describes its frame by no others. */
#include "cfi.h"

#include "fde.h"

#if defined(__x86_64__)
enum { FP_REGISTER = 6, SP_REGISTER = 7 };
#elif defined(__aarch64__) && defined(__AARCH64EL__)
enum { FP_REGISTER = 29, SP_REGISTER = 31 };
#else
#error "The native agent unwinds x86-64 and arm64."
#endif

enum {
    CFA_NOP = 0x00,
    CFA_SET_LOC = 0x01,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0A,
    CFA_RESTORE_STATE = 0x0B,
    CFA_DEF_CFA = 0x0C,
    CFA_DEF_CFA_REGISTER = 0x0D,
    CFA_DEF_CFA_OFFSET = 0x0E,
    CFA_DEF_CFA_EXPRESSION = 0x0F,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_DEF_CFA_SF = 0x12,
    CFA_DEF_CFA_OFFSET_SF = 0x13,
    CFA_VAL_OFFSET = 0x14,
    CFA_VAL_OFFSET_SF = 0x15,
    CFA_VAL_EXPRESSION = 0x16,
    CFA_NEGATE_RA_STATE = 0x2D,
    CFA_GNU_ARGS_SIZE = 0x2E,
    /* These three carry an operand in their low bits. */
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xC0,
    CFA_OPERAND = 0x3F,
};
enum { OP_DEREF = 0x06, OP_FP_PLUS = 0x70 + FP_REGISTER };
enum { STORED_NEAR_FP = 1000, UNKNOWN_BASE, MOST_REMEMBERED = 4 };

typedef struct {
    enum { UNCHANGED, NEAR_CFA, AT_FP, LOST } place;
    int64_t offset;
} Saved;

typedef struct {
    uint64_t cfa_base; /* a register, STORED_NEAR_FP or UNKNOWN_BASE */
    int64_t cfa_offset;
    Saved fp, return_address;
} Row;

typedef struct {
    const Fde *fde;
    uint64_t location;
    Row row, initial, remembered[MOST_REMEMBERED];
    unsigned remembered_count;
} Machine;

static void save(Machine *machine, uint64_t number, Saved saved) {
    if (number == FP_REGISTER)
        machine->row.fp = saved;
    else if (number == machine->fde->return_register)
        machine->row.return_address = saved;
}

static void restore(Machine *machine, uint64_t number) {
    save(machine, number, number == FP_REGISTER ? machine->initial.fp : machine->initial.return_address);
}

/* The only expressions understood are the two that GCC writes for a function that realigns its stack. */
static void define_cfa_by_expression(Row *row, Reader expression) {
    bool from_fp = read_byte(&expression) == OP_FP_PLUS;
    row->cfa_offset = read_sleb(&expression);
    bool stored = read_byte(&expression) == OP_DEREF && expression.at == expression.end;
    row->cfa_base = from_fp && stored ? STORED_NEAR_FP : UNKNOWN_BASE;
}

static Saved saved_by_expression(Reader expression) {
    bool at_fp = read_byte(&expression) == OP_FP_PLUS && read_sleb(&expression) == 0 && expression.at == expression.end;
    return (Saved){at_fp ? AT_FP : LOST};
}

/* Wraps around, where a damaged entry would overflow. */
static int64_t scaled(uint64_t count, int64_t unit) {
    return (int64_t)(count * (uint64_t)unit);
}

static Saved read_saved(Reader *program, uint8_t operation, int64_t unit) {
    switch (operation) {
    case CFA_OFFSET_EXTENDED:
        return (Saved){NEAR_CFA, scaled(read_uleb(program), unit)};
    case CFA_OFFSET_EXTENDED_SF:
        return (Saved){NEAR_CFA, scaled(read_leb(program, true), unit)};
    case CFA_SAME_VALUE:
        return (Saved){UNCHANGED};
    case CFA_EXPRESSION:
        return saved_by_expression(read_part(program, read_uleb(program)));
    case CFA_VAL_EXPRESSION:
        read_part(program, read_uleb(program));
        break;
    case CFA_REGISTER:
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
        read_uleb(program);
        break;
    case CFA_UNDEFINED:
        break;
    default:
        program->failed = true;
    }
    return (Saved){LOST};
}

static void execute_extended(Machine *machine, Reader *program, uint8_t operation) {
    const Fde *fde = machine->fde;
    Row *row = &machine->row;
    switch (operation) {
    case CFA_NOP:
    case CFA_NEGATE_RA_STATE: /* the walk strips the signature from every return address */
        break;
    case CFA_GNU_ARGS_SIZE:
        read_uleb(program);
        break;
    case CFA_SET_LOC:
        machine->location = read_encoded(program, fde->address_encoding);
        break;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        machine->location += read_fixed(program, (size_t)1 << (operation - CFA_ADVANCE_LOC1)) * fde->code_unit;
        break;
    case CFA_REMEMBER_STATE:
        if (machine->remembered_count == MOST_REMEMBERED)
            program->failed = true;
        else
            machine->remembered[machine->remembered_count++] = *row;
        break;
    case CFA_RESTORE_STATE:
        if (machine->remembered_count == 0)
            program->failed = true;
        else
            *row = machine->remembered[--machine->remembered_count];
        break;
    case CFA_DEF_CFA:
        row->cfa_base = read_uleb(program);
        row->cfa_offset = (int64_t)read_uleb(program);
        break;
    case CFA_DEF_CFA_SF:
        row->cfa_base = read_uleb(program);
        row->cfa_offset = scaled(read_leb(program, true), fde->data_unit);
        break;
    case CFA_DEF_CFA_REGISTER:
        row->cfa_base = read_uleb(program);
        break;
    case CFA_DEF_CFA_OFFSET:
        row->cfa_offset = (int64_t)read_uleb(program);
        break;
    case CFA_DEF_CFA_OFFSET_SF:
        row->cfa_offset = scaled(read_leb(program, true), fde->data_unit);
        break;
    case CFA_DEF_CFA_EXPRESSION:
        define_cfa_by_expression(row, read_part(program, read_uleb(program)));
        break;
    case CFA_RESTORE_EXTENDED:
        restore(machine, read_uleb(program));
        break;
    default: {
        uint64_t number = read_uleb(program);
        save(machine, number, read_saved(program, operation, fde->data_unit));
    }
    }
}

static bool run_until(Machine *machine, Reader program, uintptr_t address) {
    while (program.at < program.end && !program.failed && machine->location <= address) {
        uint8_t operation = read_byte(&program), operand = operation & CFA_OPERAND;
        if (operation >= CFA_RESTORE)
            restore(machine, operand);
        else if (operation >= CFA_OFFSET)
            save(machine, operand, read_saved(&program, CFA_OFFSET_EXTENDED, machine->fde->data_unit));
        else if (operation >= CFA_ADVANCE_LOC)
            machine->location += operand * machine->fde->code_unit;
        else
            execute_extended(machine, &program, operation);
    }
    return !program.failed;
}

static StepKind kind_of(const Row *row) {
    if (row->return_address.place != NEAR_CFA || row->cfa_offset != (int32_t)row->cfa_offset)
        return STEP_NONE;
    if (row->cfa_base == STORED_NEAR_FP)
        return row->fp.place == AT_FP ? STEP_REALIGNED : STEP_NONE;
    if (row->fp.place != UNCHANGED && row->fp.place != NEAR_CFA)
        return STEP_NONE;
    return row->cfa_base == SP_REGISTER ? STEP_FROM_SP : row->cfa_base == FP_REGISTER ? STEP_FROM_FP : STEP_NONE;
}

/* A stack ends at a signal's frame: what was interrupted is chance, and would scatter one leak over many sites. */
Step cfi_step(const uint8_t *header, uintptr_t address) {
    Fde fde;
    if (!fde_find(header, address, &fde) || fde.is_signal_frame)
        return (Step){.kind = STEP_NONE};
    Machine machine = {.fde = &fde, .location = fde.begin, .row.cfa_base = UNKNOWN_BASE};
    bool understood = run_until(&machine, fde.common_program, address);
    machine.initial = machine.row;
    if (!understood || !run_until(&machine, fde.program, address))
        return (Step){.kind = STEP_NONE};
    const Row *row = &machine.row;
    return (Step){(int32_t)row->cfa_offset, (int32_t)row->return_address.offset, (int32_t)row->fp.offset, kind_of(row)};
}
