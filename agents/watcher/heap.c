#include "heap.h"

enum { LOCAL_REFERENCES = 16 };

/* Each of these gives nothing once an earlier call has thrown. */
static jclass find_class(JNIEnv *jni, const char *name) {
    return (*jni)->ExceptionCheck(jni) ? NULL : (*jni)->FindClass(jni, name);
}

static jobject call_static(JNIEnv *jni, jclass type, const char *name, const char *signature, jobject argument) {
    jmethodID method = type ? (*jni)->GetStaticMethodID(jni, type, name, signature) : NULL;
    jobject result = method ? (*jni)->CallStaticObjectMethod(jni, type, method, argument) : NULL;
    return (*jni)->ExceptionCheck(jni) ? NULL : result;
}

static double ask(JNIEnv *jni, jclass type, jobject runtime, const char *figure) {
    jmethodID method = runtime && !(*jni)->ExceptionCheck(jni) ? (*jni)->GetMethodID(jni, type, figure, "()J") : NULL;
    return method ? (double)(*jni)->CallLongMethod(jni, runtime, method) : 0;
}

/* The program must never see an exception that the agent caused. */
static bool leave(JNIEnv *jni, bool has_frame, bool works) {
    works = works && !(*jni)->ExceptionCheck(jni);
    (*jni)->ExceptionClear(jni);
    if (has_frame)
        (*jni)->PopLocalFrame(jni, NULL);
    return works;
}

static bool measure(void *thread, double *used, double *limit) {
    JNIEnv *jni = ((JavaThread *)thread)->jni;
    bool has_frame = (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == 0;
    jclass type = find_class(jni, "java/lang/Runtime");
    jobject runtime = call_static(jni, type, "getRuntime", "()Ljava/lang/Runtime;", NULL);
    *used = ask(jni, type, runtime, "totalMemory");
    *used -= ask(jni, type, runtime, "freeMemory");
    *limit = ask(jni, type, runtime, "maxMemory");
    return leave(jni, has_frame, runtime);
}

static void collect(void *thread) {
    jvmtiEnv *jvmti = ((JavaThread *)thread)->jvmti;
    (*jvmti)->ForceGarbageCollection(jvmti);
}

static bool dump(void *thread, const char *path) {
    JNIEnv *jni = ((JavaThread *)thread)->jni;
    bool has_frame = (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == 0;
    jclass type = find_class(jni, "com/sun/management/HotSpotDiagnosticMXBean");
    jobject bean = call_static(jni, find_class(jni, "java/lang/management/ManagementFactory"), "getPlatformMXBean",
                               "(Ljava/lang/Class;)Ljava/lang/management/PlatformManagedObject;", type);
    jmethodID method = bean ? (*jni)->GetMethodID(jni, type, "dumpHeap", "(Ljava/lang/String;Z)V") : NULL;
    jstring file = method ? (*jni)->NewStringUTF(jni, path) : NULL;
    if (file)
        (*jni)->CallVoidMethod(jni, bean, method, file, JNI_TRUE);
    return leave(jni, has_frame, file);
}

ManagedHeap heap_of_jvm(JavaThread *thread) {
    return (ManagedHeap){measure, collect, dump, thread};
}
