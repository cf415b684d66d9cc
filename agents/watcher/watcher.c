/* A JVMTI agent that watches objects past the end of their life, and the heap after each collection. */
#include "protocol.h"
#include "registry.h"
#include "watches.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { SWEEP_MILLISECONDS = 500 };

static WatcherRecord *record;
static jrawMonitorID alarm_clock;
static atomic_bool has_collected;
static double heap_mark;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void raise_count(uint64_t *count) {
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

/* The program must never see an exception that the agent caused. */
static void JNICALL on_breakpoint(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method, jlocation location) {
    jobject object = NULL;
    (void)location;
    if ((*jvmti)->GetLocalInstance(jvmti, thread, 0, &object) != JVMTI_ERROR_NONE || !object) {
        raise_count(&record->untracked);
        return;
    }
    int watch = watches_end(jvmti, jni, method, object);
    if (watch >= 0)
        raise_count(registry_add(jvmti, jni, object, seconds_now()) ? &record->ended[watch] : &record->untracked);
    (*jni)->ExceptionClear(jni);
}

static void JNICALL on_class(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass type) {
    (void)thread;
    watches_add_class(jvmti, jni, type);
    (*jni)->ExceptionClear(jni);
}

/* The world is still stopped, so this may only wake the agent's thread. */
static void JNICALL on_collection(jvmtiEnv *jvmti) {
    has_collected = true;
    (*jvmti)->RawMonitorEnter(jvmti, alarm_clock);
    (*jvmti)->RawMonitorNotify(jvmti, alarm_clock);
    (*jvmti)->RawMonitorExit(jvmti, alarm_clock);
}

static double ask_runtime(JNIEnv *jni, jclass type, jobject runtime, const char *figure) {
    jmethodID method = (*jni)->GetMethodID(jni, type, figure, "()J");
    jlong bytes = method ? (*jni)->CallLongMethod(jni, runtime, method) : 0;
    (*jni)->ExceptionClear(jni);
    return (double)bytes;
}

/* A collection is forced when something is overdue, at most once in each patience, until one object has survived it. */
static void JNICALL keep_watch(jvmtiEnv *jvmti, JNIEnv *jni, void *unused) {
    jclass type = (*jni)->FindClass(jni, "java/lang/Runtime");
    jobject runtime = (*jni)->CallStaticObjectMethod(
        jni, type, (*jni)->GetStaticMethodID(jni, type, "getRuntime", "()Ljava/lang/Runtime;"));
    (void)unused;
    (*jni)->ExceptionClear(jni);
    if (!runtime)
        return;
    for (double swept_at = 0, forced_at = 0;;) {
        (*jvmti)->RawMonitorEnter(jvmti, alarm_clock);
        if (!has_collected)
            (*jvmti)->RawMonitorWait(jvmti, alarm_clock, SWEEP_MILLISECONDS);
        (*jvmti)->RawMonitorExit(jvmti, alarm_clock);
        if (atomic_exchange(&has_collected, false) &&
            ask_runtime(jni, type, runtime, "totalMemory") - ask_runtime(jni, type, runtime, "freeMemory") >
                heap_mark * ask_runtime(jni, type, runtime, "maxMemory"))
            raise_count(&record->heap_alarms);
        double now = seconds_now(), due = now - WATCHER_PATIENCE_SECONDS;
        if (now < swept_at + SWEEP_MILLISECONDS / 1000.0)
            continue;
        swept_at = now;
        if (registry_sweep(jvmti, jni, due) && forced_at < due && !record->retained) {
            (*jvmti)->ForceGarbageCollection(jvmti);
            forced_at = now;
            record->retained = registry_sweep(jvmti, jni, due);
        }
    }
}

static bool start_thread(jvmtiEnv *jvmti, JNIEnv *jni) {
    jclass type = (*jni)->FindClass(jni, "java/lang/Thread");
    jmethodID construct = type ? (*jni)->GetMethodID(jni, type, "<init>", "(Ljava/lang/String;)V") : NULL;
    jthread thread =
        construct ? (*jni)->NewObject(jni, type, construct, (*jni)->NewStringUTF(jni, "leaklab watcher")) : NULL;
    return thread &&
           (*jvmti)->RunAgentThread(jvmti, thread, keep_watch, NULL, JVMTI_THREAD_NORM_PRIORITY) == JVMTI_ERROR_NONE;
}

/* Without the magic, leaklab knows that nothing was watched. */
static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    static const jvmtiEvent events[] = {JVMTI_EVENT_BREAKPOINT, JVMTI_EVENT_CLASS_PREPARE,
                                        JVMTI_EVENT_GARBAGE_COLLECTION_FINISH};
    bool works = registry_start(jvmti, jni) && start_thread(jvmti, jni);
    for (size_t i = 0; works && i < sizeof events / sizeof *events; i++)
        works = (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL) == JVMTI_ERROR_NONE;
    jint count = 0;
    jclass *loaded = NULL;
    works = works && (*jvmti)->GetLoadedClasses(jvmti, &count, &loaded) == JVMTI_ERROR_NONE;
    for (jint i = 0; works && i < count; i++)
        on_class(jvmti, jni, thread, loaded[i]);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)loaded);
    (*jni)->ExceptionClear(jni);
    if (works)
        memcpy(record->magic, AGENT_MAGIC, sizeof record->magic);
}

static bool open_record(const char *folder) {
    static const WatcherRecord empty;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" WATCHER_FILE_PREFIX "%d", folder, getpid());
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    bool is_written = write(file, &empty, sizeof empty) == sizeof empty;
    record = is_written ? mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return record != MAP_FAILED;
}

/* An agent that cannot work lets the program run without it. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    const jvmtiCapabilities capabilities = {.can_generate_breakpoint_events = 1,
                                            .can_access_local_variables = 1,
                                            .can_tag_objects = 1,
                                            .can_generate_garbage_collection_events = 1};
    const jvmtiEventCallbacks callbacks = {.VMInit = on_start,
                                           .ClassPrepare = on_class,
                                           .Breakpoint = on_breakpoint,
                                           .GarbageCollectionFinish = on_collection};
    const char *folder = getenv(AGENT_FOLDER_VARIABLE), *list = getenv(WATCHER_LIST_VARIABLE),
               *mark = getenv(WATCHER_MARK_VARIABLE);
    jvmtiEnv *jvmti = NULL;
    (void)options, (void)reserved;
    heap_mark = mark ? strtod(mark, NULL) / 100 : 1;
    if (!record && folder && list && open_record(folder) &&
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK &&
        (*jvmti)->AddCapabilities(jvmti, &capabilities) == JVMTI_ERROR_NONE && watches_start(jvmti, list) &&
        (*jvmti)->CreateRawMonitor(jvmti, "leaklab alarm", &alarm_clock) == JVMTI_ERROR_NONE &&
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE)
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    return JNI_OK;
}
