/* Typed growable arrays. A zeroed vector is empty; adding to one may move its items. */
#pragma once

#include "base/memory.h"

#include <string.h>

#define VECTOR(Type) \
    struct { \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        size_t count, capacity; \
    }

static inline void *vector_with_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = *capacity ? *capacity * 2 : 8;
    return memory_resize(items, *capacity, size);
}

/* The value is evaluated first, so it may read the vector. */
#define vector_push(vector, ...) \
    do { \
        __typeof__(*(vector)->items) pushed_ = (__VA_ARGS__); \
        (vector)->items = \
            vector_with_room((vector)->items, (vector)->count, &(vector)->capacity, sizeof(__typeof__(pushed_))); \
        (vector)->items[(vector)->count++] = pushed_; \
    } while (0)

#define vector_last(vector) (&(vector)->items[(vector)->count - 1])

#define vector_each(item, vector) \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items; (item) && (item) < (vector)->items + (vector)->count; \
         (item)++)

#define vector_sort(vector, compare) \
    ((vector)->count ? qsort((vector)->items, (vector)->count, sizeof(__typeof__(*(vector)->items)), compare) : (void)0)

#define vector_free(vector) (free((vector)->items), memset((vector), 0, sizeof *(vector)))

/* For qsort callbacks: negative when a comes first in ascending order. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
