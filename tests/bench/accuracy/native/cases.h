#ifndef ACCURACY_CASES_H
#define ACCURACY_CASES_H
#include <stdbool.h>

typedef struct {
    const char *name;
    void (*step)(int id, bool leaky);
} Case;

/* Each ends with an entry that has no name. cases.py has the labels. */
extern const Case c_cases[], cxx_cases[];

#endif
