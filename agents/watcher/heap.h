/* The JVM's heap, through its own management classes. */
#pragma once

#include "spool/sampler.h"

#include <jvmti.h>

typedef struct {
    jvmtiEnv *jvmti;
    JNIEnv *jni;
} JavaThread;

/* For use on that thread. */
ManagedHeap heap_of_jvm(JavaThread *thread);
