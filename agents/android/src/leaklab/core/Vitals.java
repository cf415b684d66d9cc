package leaklab.core;

import java.io.File;

/** What is cheap enough to read at each poll. A count is -1 where it could not be read. */
public final class Vitals {
    final long heap;
    final long heapLimit;
    final int threads;
    final int fds;

    Vitals(long heap, long heapLimit, int threads, int fds) {
        this.heap = heap;
        this.heapLimit = heapLimit;
        this.threads = threads;
        this.fds = fds;
    }

    /** Threads are counted in /proc, since the runtime does not know those of native code. */
    static Vitals ofThisProcess() {
        Runtime runtime = Runtime.getRuntime();
        long heap = runtime.totalMemory() - runtime.freeMemory();
        return new Vitals(heap, runtime.maxMemory(), entries("/proc/self/task"), entries("/proc/self/fd"));
    }

    private static int entries(String folder) {
        String[] names = new File(folder).list();
        return names == null ? -1 : names.length;
    }
}
