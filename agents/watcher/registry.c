#include "registry.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

typedef struct {
    jweak object;
    double ended_at;
} Entry;

/* final class leaklab.Watched extends WeakReference { static Object[] <all>; }, without a method. */
/* clang-format off */
static const char CLASS_FILE[] =
    "\xCA\xFE\xBA\xBE" "\0\0\0\x31" "\0\x07"
    "\x01\0\x0F" "leaklab/Watched" "\x07\0\x01"
    "\x01\0\x1B" "java/lang/ref/WeakReference" "\x07\0\x03"
    "\x01\0\x05" "<all>"
    "\x01\0\x13" "[Ljava/lang/Object;"
    "\0\x30" "\0\x02" "\0\x04" "\0\0"
    "\0\x01" "\0\x08" "\0\x05" "\0\x06" "\0\0"
    "\0\0" "\0\0";
/* clang-format on */

static jrawMonitorID lock;
static jclass watched_class, weak_class;
static jmethodID construct;
static jfieldID all_field;
static Entry *entries; /* each has the same index in the Java array */
static jsize count, capacity;

bool registry_start(jvmtiEnv *jvmti, JNIEnv *jni) {
    jclass defined =
        (*jni)->DefineClass(jni, "leaklab/Watched", NULL, (const jbyte *)CLASS_FILE, sizeof CLASS_FILE - 1);
    if (!defined || (*jvmti)->CreateRawMonitor(jvmti, "leaklab registry", &lock) != JVMTI_ERROR_NONE)
        return false;
    watched_class = (*jni)->NewGlobalRef(jni, defined);
    weak_class = (*jni)->NewGlobalRef(jni, (*jni)->GetSuperclass(jni, defined));
    construct = (*jni)->GetMethodID(jni, weak_class, "<init>", "(Ljava/lang/Object;)V");
    all_field = construct ? (*jni)->GetStaticFieldID(jni, watched_class, "<all>", "[Ljava/lang/Object;") : NULL;
    return all_field != NULL;
}

static void move_slot(JNIEnv *jni, jobjectArray from, jsize from_index, jobjectArray to, jsize to_index) {
    jobject reference = (*jni)->GetObjectArrayElement(jni, from, from_index);
    (*jni)->SetObjectArrayElement(jni, to, to_index, reference);
    (*jni)->DeleteLocalRef(jni, reference);
}

static jobjectArray array_with_room(JNIEnv *jni) {
    jobjectArray all = (*jni)->GetStaticObjectField(jni, watched_class, all_field);
    if (count < capacity)
        return all;
    jsize wanted = capacity ? 2 * capacity : FIRST_CAPACITY;
    Entry *more = realloc(entries, (size_t)wanted * sizeof *entries);
    entries = more ? more : entries;
    jobjectArray larger = more ? (*jni)->NewObjectArray(jni, wanted, weak_class, NULL) : NULL;
    if (!larger)
        return NULL;
    for (jsize i = 0; i < count; i++)
        move_slot(jni, all, i, larger, i);
    (*jni)->SetStaticObjectField(jni, watched_class, all_field, larger);
    capacity = wanted;
    return larger;
}

bool registry_add(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, double now) {
    jobject reference = (*jni)->AllocObject(jni, watched_class);
    if (reference)
        (*jni)->CallNonvirtualVoidMethod(jni, reference, weak_class, construct, object);
    if ((*jni)->ExceptionCheck(jni))
        return false;
    (*jvmti)->RawMonitorEnter(jvmti, lock);
    jobjectArray all = array_with_room(jni);
    jweak weak = all ? (*jni)->NewWeakGlobalRef(jni, object) : NULL;
    if (weak) {
        (*jni)->SetObjectArrayElement(jni, all, count, reference);
        entries[count++] = (Entry){weak, now};
    }
    (*jvmti)->RawMonitorExit(jvmti, lock);
    return weak != NULL;
}

size_t registry_sweep(jvmtiEnv *jvmti, JNIEnv *jni, double time) {
    size_t overdue = 0;
    jsize kept = 0;
    (*jvmti)->RawMonitorEnter(jvmti, lock);
    jobjectArray all = (*jni)->GetStaticObjectField(jni, watched_class, all_field);
    for (jsize i = 0; i < count; i++) {
        if ((*jni)->IsSameObject(jni, entries[i].object, NULL)) {
            (*jni)->DeleteWeakGlobalRef(jni, entries[i].object);
            continue;
        }
        overdue += entries[i].ended_at < time ? 1 : 0;
        if (kept != i)
            move_slot(jni, all, i, all, kept);
        entries[kept++] = entries[i];
    }
    while (count > kept)
        (*jni)->SetObjectArrayElement(jni, all, --count, NULL);
    (*jni)->DeleteLocalRef(jni, all);
    (*jvmti)->RawMonitorExit(jvmti, lock);
    return overdue;
}
