package leaklab.core;

import java.lang.ref.WeakReference;

/** Follows which page is showing, and whether any is. It holds activities only weakly. */
public final class Pages {
    private volatile String current;
    private WeakReference<Object> front = new WeakReference<>(null);
    private int started;

    /** The app's own name for the page holds until another activity comes to the front. */
    public void set(String page) {
        current = Text.label(page);
    }

    /** Called at creation, start and resumption. Only the first counts, so a name set in onCreate stays. */
    public synchronized void comesToFront(Object activity) {
        if (front.get() != activity) {
            front = new WeakReference<>(activity);
            set(activity.getClass().getName());
        }
    }

    public synchronized void started() {
        started++;
    }

    /** Returns whether that took the app out of sight. */
    public synchronized boolean stopped() {
        started = Math.max(0, started - 1);
        return started == 0;
    }

    synchronized boolean inForeground() {
        return started > 0;
    }

    String currentOr(String fallback) {
        String page = current;
        return page != null ? page : fallback;
    }
}
