/* A JVMTI agent that watches objects past the end of their life, and the heap after each collection. */
#include "heap.h"
#include "protocol.h"
#include "registry.h"
#include "spool/settings.h"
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
static bool has_watches;
static double heap_mark;
static double poll_seconds; /* 0 in a scan */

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

/* A collection is forced when something is overdue, at most once in each patience, or in the field in ten polls, until
 * one object has survived it. */
static void JNICALL keep_watch(jvmtiEnv *jvmti, JNIEnv *jni, void *unused) {
    ManagedHeap heap = heap_of_jvm(&(JavaThread){jvmti, jni});
    (void)unused;
    for (double swept_at = 0, polled_at = seconds_now(), forced_at = poll_seconds > 0 ? polled_at : 0, used, limit;;) {
        (*jvmti)->RawMonitorEnter(jvmti, alarm_clock);
        if (!has_collected)
            (*jvmti)->RawMonitorWait(jvmti, alarm_clock, SWEEP_MILLISECONDS);
        (*jvmti)->RawMonitorExit(jvmti, alarm_clock);
        if (atomic_exchange(&has_collected, false) && heap.measure(heap.context, &used, &limit) &&
            used > heap_mark * limit)
            raise_count(&record->heap_alarms);
        double now = seconds_now(), due = now - WATCHER_PATIENCE_SECONDS;
        if (poll_seconds > 0 && now >= polled_at + poll_seconds) {
            sampler_poll(&heap);
            polled_at = now;
        }
        if (now < swept_at + SWEEP_MILLISECONDS / 1000.0)
            continue;
        swept_at = now;
        if (registry_sweep(jvmti, jni, due) && forced_at < due - 10 * poll_seconds && !record->retained) {
            (*jvmti)->ForceGarbageCollection(jvmti);
            forced_at = now;
            record->retained = registry_sweep(jvmti, jni, due);
            if (record->retained && poll_seconds > 0)
                sampler_dump(&heap);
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
    static const jvmtiEvent events[] = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_BREAKPOINT,
                                        JVMTI_EVENT_CLASS_PREPARE};
    bool works = registry_start(jvmti, jni) && start_thread(jvmti, jni);
    for (size_t i = 0; works && i < (has_watches ? sizeof events / sizeof *events : 1); i++)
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

/* Nobody reads the record there. */
static bool join_field(void) {
    static WatcherRecord own;
    record = &own;
    return sampler_start(&poll_seconds);
}

/* An agent that cannot work lets the program run without it. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    const char *folder = getenv(AGENT_FOLDER_VARIABLE), *list = setting_text(WATCHER_LIST_VARIABLE),
               *mark = getenv(WATCHER_MARK_VARIABLE);
    has_watches = *list;
    /* The first two keep the compiler from some of its work. */
    const jvmtiCapabilities capabilities = {.can_generate_breakpoint_events = has_watches,
                                            .can_access_local_variables = has_watches,
                                            .can_tag_objects = 1,
                                            .can_generate_garbage_collection_events = 1};
    const jvmtiEventCallbacks callbacks = {.VMInit = on_start,
                                           .ClassPrepare = on_class,
                                           .Breakpoint = on_breakpoint,
                                           .GarbageCollectionFinish = on_collection};
    jvmtiEnv *jvmti = NULL;
    (void)options, (void)reserved;
    heap_mark = mark ? strtod(mark, NULL) / 100 : 1;
    if (!record && (folder ? open_record(folder) : join_field()) &&
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK &&
        (*jvmti)->AddCapabilities(jvmti, &capabilities) == JVMTI_ERROR_NONE && watches_start(jvmti, list) &&
        (*jvmti)->CreateRawMonitor(jvmti, "leaklab alarm", &alarm_clock) == JVMTI_ERROR_NONE &&
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE)
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    return JNI_OK;
}
