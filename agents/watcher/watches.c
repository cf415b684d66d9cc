#include "watches.h"

#include "protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 512, STATIC_MODIFIER = 8 };

typedef struct {
    char signature[LONGEST_NAME + 2], method[LONGEST_NAME];
} Watch;

static Watch watches[WATCHER_MOST_WATCHES];
static int watch_count;
static jrawMonitorID lock;

bool watches_start(jvmtiEnv *jvmti, const char *list) {
    char name[LONGEST_NAME];
    for (int used; watch_count < WATCHER_MOST_WATCHES &&
                   sscanf(list, "%511s %511s%n", name, watches[watch_count].method, &used) == 2;
         list += used) {
        for (char *dot = name; (dot = strchr(dot, '.'));)
            *dot = '/';
        snprintf(watches[watch_count++].signature, sizeof watches->signature, "L%s;", name);
    }
    return (*jvmti)->CreateRawMonitor(jvmti, "leaklab watches", &lock) == JVMTI_ERROR_NONE;
}

/* A class's tag has a bit for each watch that names it or something that it extends, and KNOWN. */
static const jlong KNOWN = (jlong)1 << WATCHER_MOST_WATCHES;

typedef void Visitor(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, jlong *bits);

static void visit_supertypes(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, Visitor *visit, jlong *bits) {
    jint count = 0;
    jclass *interfaces = NULL;
    if ((*jni)->PushLocalFrame(jni, 16) != 0)
        return;
    jclass parent = (*jni)->GetSuperclass(jni, type);
    if (parent)
        visit(jvmti, jni, parent, bits);
    (*jvmti)->GetImplementedInterfaces(jvmti, type, &count, &interfaces);
    for (jint i = 0; i < count; i++)
        visit(jvmti, jni, interfaces[i], bits);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)interfaces);
    (*jni)->PopLocalFrame(jni, NULL);
}

static void add_watches_of(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, jlong *bits) {
    jlong own = 0;
    char *signature = NULL;
    (*jvmti)->GetTag(jvmti, type, &own);
    if (!own && (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) == JVMTI_ERROR_NONE) {
        for (int i = 0; i < watch_count; i++)
            own |= (jlong)(strcmp(signature, watches[i].signature) == 0) << i;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
        visit_supertypes(jvmti, jni, type, add_watches_of, &own);
    }
    *bits |= own;
}

/* Among the watches of `bits`; -1 when the method ends none. */
static int watch_ended_by(jvmtiEnv *jvmti, jmethodID method, jlong bits) {
    char *name = NULL;
    int found = -1;
    if ((*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) != JVMTI_ERROR_NONE)
        return -1;
    for (int i = 0; i < watch_count && found < 0; i++)
        if ((bits >> i & 1) && strcmp(name, watches[i].method) == 0)
            found = i;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return found;
}

/* The method may be inherited. An abstract or native one refuses the breakpoint, as does one that has it already. */
static void set_breakpoints(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, jlong *bits) {
    jint count = 0, modifiers = 0;
    jmethodID *methods = NULL;
    (*jvmti)->GetClassMethods(jvmti, type, &count, &methods);
    for (jint i = 0; i < count; i++)
        if (watch_ended_by(jvmti, methods[i], *bits) >= 0 &&
            (*jvmti)->GetMethodModifiers(jvmti, methods[i], &modifiers) == JVMTI_ERROR_NONE &&
            !(modifiers & STATIC_MODIFIER))
            (*jvmti)->SetBreakpoint(jvmti, methods[i], 0);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
    visit_supertypes(jvmti, jni, type, set_breakpoints, bits);
}

void watches_add_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass type) {
    jlong bits = 0;
    jint status = 0;
    if ((*jvmti)->GetClassStatus(jvmti, type, &status) != JVMTI_ERROR_NONE || !(status & JVMTI_CLASS_STATUS_PREPARED))
        return;
    add_watches_of(jvmti, jni, type, &bits);
    (*jvmti)->SetTag(jvmti, type, bits | KNOWN);
    if (bits & ~KNOWN)
        set_breakpoints(jvmti, jni, type, &bits);
}

/* An object is tagged at its end, so that a second call, or one to `super`, does not count it again. */
int watches_end(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID method, jobject object) {
    jlong bits = 0, has_ended = 0;
    (*jvmti)->GetTag(jvmti, (*jni)->GetObjectClass(jni, object), &bits);
    int watch = watch_ended_by(jvmti, method, bits);
    if (watch < 0)
        return -1;
    (*jvmti)->RawMonitorEnter(jvmti, lock);
    (*jvmti)->GetTag(jvmti, object, &has_ended);
    (*jvmti)->SetTag(jvmti, object, 1);
    (*jvmti)->RawMonitorExit(jvmti, lock);
    return has_ended ? -1 : watch;
}
