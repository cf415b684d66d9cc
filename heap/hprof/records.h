/* The records of an HPROF file, one at a time. Nothing here interprets them. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

enum {
    TAG_STRING = 0x01,
    TAG_LOAD_CLASS = 0x02,
    TAG_FRAME = 0x04,
    TAG_TRACE = 0x05,
    TAG_HEAP = 0x0C,
    TAG_SEGMENT = 0x1C,
    TAG_SEGMENTS_END = 0x2C,
};

/* Inside a heap record. */
enum {
    ITEM_JNI_LOCAL = 0x02,
    ITEM_JAVA_FRAME = 0x03,
    ITEM_STICKY_CLASS = 0x05,
    ITEM_THREAD = 0x08,
    ITEM_CLASS = 0x20,
    ITEM_INSTANCE = 0x21,
    ITEM_OBJECT_ARRAY = 0x22,
    ITEM_PRIMITIVE_ARRAY = 0x23,
    ITEM_EMPTIED_ARRAY = 0xC3,
    ITEM_HEAP_SWITCH = 0xFE,
};

typedef enum {
    VALUE_OBJECT = 2,
    VALUE_BOOLEAN = 4,
    VALUE_CHAR,
    VALUE_FLOAT,
    VALUE_DOUBLE,
    VALUE_BYTE,
    VALUE_SHORT,
    VALUE_INT,
    VALUE_LONG,
    VALUE_TYPE_END,
} ValueType;

enum { RECORD_HEADER = 9 };

typedef struct {
    uint64_t offset, length; /* of the tag; of the body */
    uint8_t tag;
} Record;

typedef struct {
    uint64_t offset;
    uint64_t id, class_id;
    uint64_t body;          /* bytes that are in the file and not yet read: values, or a class's tables */
    uint32_t count;         /* of an array's elements */
    uint32_t thread, frame; /* of a root */
    uint8_t tag, element;
} Item;

typedef struct {
    Cursor cursor;
    uint64_t heap_end; /* of the heap record being read */
    uint32_t id_size;
    bool arrays_emptied; /* KOOM removes the values of primitive arrays but still counts them in the record's length */
} Records;

typedef struct {
    const char *name;   /* NULL when the tag is no root */
    uint8_t ids, words; /* what follows the object's id */
} RootFormat;

extern const RootFormat ROOT_FORMATS[256];

/* 0 for a type that does not exist. */
static inline uint32_t value_size(uint8_t type, uint32_t id_size) {
    static const uint8_t sizes[VALUE_TYPE_END] = {[VALUE_BOOLEAN] = 1, 2, 4, 8, 1, 2, 4, 8};
    if (type == VALUE_OBJECT)
        return id_size;
    return type < VALUE_TYPE_END ? sizes[type] : 0;
}

static inline bool item_is_object(uint8_t tag) {
    return (tag >= ITEM_CLASS && tag <= ITEM_PRIMITIVE_ARRAY) || tag == ITEM_EMPTIED_ARRAY;
}

static inline bool records_in_heap(const Records *records) {
    return cursor_offset(&records->cursor) < records->heap_end;
}

static inline uint64_t records_id(Records *records) {
    return cursor_number(&records->cursor, records->id_size);
}

/* Where one snapshot of a file ends and the next begins. */
typedef struct {
    bool in_segments;
    bool goes_on; /* Shark writes one heap as several whole records, each followed by an end record */
    uint8_t last_tag;
} Snapshots;

/* Reads the file's header. `is_android` is set for version 1.0.3. */
Error *records_start(Records *records, bool *is_android);
/* Leaves the cursor at the body. For a heap record, items follow while records_in_heap. */
Error *records_next(Records *records, Record *record);
/* To be told of every record, in order. Returns whether this one begins a snapshot. */
bool snapshots_follow(Snapshots *snapshots, uint8_t tag);
Error *records_other_item(Records *records, Item *item);
Error *records_misfit(const Records *records, const Item *item) __attribute__((returns_nonnull));
/* Steps over other records to the next object. For parts of the file that were read before. */
Error *records_next_object(Records *records, Item *item);

/* Leaves the cursor at the item's body, which is known to lie inside the file and the record. */
static inline Error *records_item(Records *records, Item *item) {
    Cursor *cursor = &records->cursor;
    size_t id_size = records->id_size, header = 2 * id_size + 9;
    item->offset = cursor_offset(cursor);
    if ((size_t)(cursor->end - cursor->at) < header || *cursor->at != ITEM_INSTANCE)
        return records_other_item(records, item);
    item->tag = ITEM_INSTANCE;
    item->id = load_big_endian(cursor->at + 1, id_size);
    item->class_id = load_big_endian(cursor->at + id_size + 5, id_size);
    item->body = load_big_endian(cursor->at + header - 4, 4);
    cursor->at += header;
    return item->offset + header + item->body > MIN(records->heap_end, cursor->file_size)
               ? records_misfit(records, item)
               : NULL;
}
