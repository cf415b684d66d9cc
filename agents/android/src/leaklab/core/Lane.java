package leaklab.core;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/** One of the library's threads. */
final class Lane extends ScheduledThreadPoolExecutor {
    Lane(String name) {
        // The queue has no bound, so only what comes after the stop is discarded.
        super(1, task -> thread(name, task), new DiscardPolicy());
        setRemoveOnCancelPolicy(true);
    }

    static Thread thread(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY - 1); // Android's background priority
        return thread;
    }

    /** Returns a trigger for the task. However often it is pulled, at most one run waits in the queue. */
    Runnable trigger(Runnable task) {
        AtomicBoolean queued = new AtomicBoolean();
        return () -> {
            if (queued.compareAndSet(false, true)) {
                enqueue(task, queued);
            }
        };
    }

    private void enqueue(Runnable task, AtomicBoolean queued) {
        try {
            execute(() -> {
                queued.set(false);
                task.run();
            });
        } catch (RuntimeException | Error failure) {
            queued.set(false);
            throw failure;
        }
    }
}
