package leaklab.core;

/** Keeps every failure from the app. That includes errors: this code runs when memory is about to run out. */
final class Guard {
    interface Task {
        void run() throws Exception;
    }

    private final Platform platform;

    Guard(Platform platform) {
        this.platform = platform;
    }

    void run(String what, Task task) {
        try {
            task.run();
        } catch (Throwable failure) {
            try {
                platform.log(what + " failed: " + failure);
            } catch (Throwable noMemoryToLog) {
                // There is nobody left to tell.
            }
        }
    }

    Runnable around(String what, Task task) {
        return () -> run(what, task);
    }
}
