/* A scratch folder, which is the working folder. Whatever an input names, leaklab reads no file outside it, starts no
 * program and does not sleep: the linker sends those calls here. */
#pragma once

#include "base/files.h"

/* The folder is removed at exit. */
void sandbox_enter(void);
/* Every file of /proc then reads as this, until the text is NULL. */
void sandbox_stand_in_for_proc(const char *text, size_t length);
/* For the seeds. */
Error *sandbox_read_outside(const char *path, Text *out);
/* Returns the name. */
const char *sandbox_write(const char *name, const void *bytes, size_t length);
