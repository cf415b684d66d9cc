package leaklab.core;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The app's release callbacks. Owners are held weakly, so an Activity that never unregisters does not leak. */
public final class Releases {
    private static final class Entry<T> {
        final WeakReference<T> owner;
        final ReleaseCallback<? super T> callback;

        Entry(T owner, ReleaseCallback<? super T> callback) {
            this.owner = new WeakReference<>(owner);
            this.callback = callback;
        }

        void call(int level) {
            T alive = owner.get();
            if (alive != null) {
                callback.release(alive, level);
            }
        }
    }

    private final List<Entry<?>> entries = new CopyOnWriteArrayList<>();

    public <T> void add(T owner, ReleaseCallback<? super T> callback) {
        remove(null);
        if (owner != null && callback != null) {
            entries.add(new Entry<>(owner, callback));
        }
    }

    /** Also forgets the callbacks of owners that were collected. */
    public void remove(Object owner) {
        for (Entry<?> entry : entries) {
            Object alive = entry.owner.get();
            if (alive == null || alive == owner) {
                entries.remove(entry);
            }
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    void call(int level, Guard guard) {
        for (Entry<?> entry : entries) {
            guard.run("a release callback", () -> entry.call(level));
        }
        remove(null);
    }
}
