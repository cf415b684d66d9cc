package leaklab.core;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What java.nio.file would give, which Android has only from API 26. */
final class Disk {
    static final int CHUNK = 64 << 10;

    private Disk() {}

    static void rename(File from, File to) throws IOException {
        if (!from.renameTo(to)) {
            throw new IOException("cannot rename " + from);
        }
    }

    /** Another process may have been first. */
    static void delete(File file) throws IOException {
        if (!file.delete() && file.exists()) {
            throw new IOException("cannot delete " + file);
        }
    }

    static void copy(InputStream in, OutputStream out) throws IOException {
        byte[] chunk = new byte[CHUNK];
        for (int count; (count = in.read(chunk)) >= 0;) {
            out.write(chunk, 0, count);
        }
    }
}
