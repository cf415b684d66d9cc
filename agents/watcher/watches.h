/* Which calls end an object's life. Breakpoints catch them, so no class is rewritten. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

/* `list` is as protocol.h has it. */
bool watches_start(jvmtiEnv *jvmti, const char *list);
/* For every class, once it is prepared. */
void watches_add_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass type);
/* The watch that this call ends the object for, or -1: for an object that is not watched, or has ended before. */
int watches_end(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID method, jobject object);
