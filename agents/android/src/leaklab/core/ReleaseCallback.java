package leaklab.core;

/** Frees memory. It is handed its owner so that it need not capture it, which would keep the owner alive. */
public interface ReleaseCallback<T> {
    /** The level that stands for onLowMemory: Android's TRIM_MEMORY_COMPLETE. */
    int LOW_MEMORY = 80;

    /** Runs on the main thread, with a level of onTrimMemory. */
    void release(T owner, int level);
}
