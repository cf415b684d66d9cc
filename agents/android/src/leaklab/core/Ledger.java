package leaklab.core;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/**
 * What all the app's processes share and a restart keeps: the installation's id, today's counts and the pauses between
 * tries. An open ledger holds the folder's lock; closing it saves it, whole or not at all.
 */
final class Ledger implements Closeable {
    private final File file;
    private final FolderLock lock;
    private final Properties values = new Properties();
    private boolean changed;

    private Ledger(File folder) throws IOException {
        file = new File(folder, "ledger");
        lock = FolderLock.take(new File(folder, "ledger.lock"));
    }

    /** Makes the folder each time, since the app may clear its own files. */
    static Ledger open(File folder) throws IOException {
        if (!folder.mkdirs() && !folder.isDirectory()) {
            throw new IOException("cannot make " + folder);
        }
        Ledger ledger = new Ledger(folder);
        boolean loaded = false;
        try {
            ledger.load();
            loaded = true;
        } finally {
            if (!loaded) {
                ledger.close();
            }
        }
        return ledger;
    }

    String text(String key) {
        return values.getProperty(key, "");
    }

    long number(String key) {
        return text(key).matches("[0-9]{1,18}") ? Long.parseLong(text(key)) : 0;
    }

    void put(String key, Object value) {
        String text = value.toString();
        changed |= !text.equals(values.setProperty(key, text));
    }

    @Override
    public void close() throws IOException {
        try {
            if (changed) {
                save();
            }
        } finally {
            lock.close();
        }
    }

    private void load() throws IOException {
        if (file.exists()) {
            try (InputStream in = new FileInputStream(file)) {
                values.load(in);
            } catch (IllegalArgumentException damaged) {
                values.clear();
            }
        }
    }

    private void save() throws IOException {
        File next = new File(file.getPath() + ".next");
        try (FileOutputStream out = new FileOutputStream(next)) {
            values.store(out, null);
            out.getFD().sync();
        }
        Disk.rename(next, file);
    }
}
