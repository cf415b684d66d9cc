/* The objects whose life has ended, held weakly. A dump shows no JNI weak reference, so each also has a
 * `leaklab.Watched`, a WeakReference that the leak rules know. Those hang from a static field whose name starts with
 * "<", which marks them as no part of the program. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

bool registry_start(jvmtiEnv *jvmti, JNIEnv *jni);
bool registry_add(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, double now);
/* Forgets what was collected, and returns how many of the others ended before `time`. */
size_t registry_sweep(jvmtiEnv *jvmti, JNIEnv *jni, double time);
