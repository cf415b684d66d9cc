/* Protocol Buffers' wire format, without a schema. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at;
    size_t left;
} Wire;

typedef struct {
    uint64_t number, value;
    Wire bytes; /* `at` is NULL for a plain number */
} WireField;

enum { WIRE_FIELDS = 24 };

/* The last value of each field, by its number. */
typedef struct {
    uint64_t value[WIRE_FIELDS];
    Wire bytes[WIRE_FIELDS];
} WireMessage;

/* Each returns false for damaged input. */
bool wire_take(Wire *wire, uint64_t length, Wire *taken);
bool wire_number(Wire *wire, uint64_t *number);
bool wire_field(Wire *wire, WireField *field);
bool wire_message(Wire wire, WireMessage *message);
