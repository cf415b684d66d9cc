package leaklab.core;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** Excludes other threads and the app's other processes. The kernel frees it when its holder is killed. */
final class FolderLock implements Closeable {
    private static final int TRIES = 300;
    private static final long PAUSE_MILLIS = 10;

    // Closing any descriptor of a file drops the process's lock on it, so a second thread must not even open it.
    private static final Set<File> OPEN = Collections.synchronizedSet(new HashSet<File>());

    private final File path;
    private RandomAccessFile file;

    private FolderLock(File path) {
        this.path = path;
    }

    /** Returns null if it is held. */
    static FolderLock tryTake(File path) throws IOException {
        FolderLock lock = new FolderLock(path);
        if (!OPEN.add(path)) {
            return null;
        }
        boolean taken = false;
        try {
            lock.file = new RandomAccessFile(path, "rw");
            taken = lock.file.getChannel().tryLock() != null;
        } catch (IOException failure) {
            // Some versions of Android report a held lock this way.
            if (lock.file == null) {
                throw failure;
            }
        } finally {
            if (!taken) {
                lock.close();
            }
        }
        return taken ? lock : null;
    }

    /** Gives up after 3 s, since Android may have frozen the holder. */
    static FolderLock take(File path) throws IOException {
        for (int tries = 0; tries < TRIES; tries++) {
            FolderLock lock = tryTake(path);
            if (lock != null) {
                return lock;
            }
            try {
                Thread.sleep(PAUSE_MILLIS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw new IOException("cannot lock " + path);
    }

    @Override
    public void close() throws IOException {
        try {
            if (file != null) {
                file.close();
            }
        } finally {
            OPEN.remove(path);
        }
    }
}
