package leaklab.core;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Takes at most one dump in the life of a process, whether or not it succeeds. */
final class Dumper {
    private static final AtomicBoolean TRIED = new AtomicBoolean();

    private Dumper() {}

    static boolean claimTheOneTry() {
        return TRIED.compareAndSet(false, true);
    }

    /** The day's allowance is spent first, so a hook that kills the app does not do so at every start. */
    static void dump(DumpHook hook, Outbox outbox, long heapBytes, String page, long at) throws Exception {
        if (!outbox.dumps.reserve()) {
            return;
        }
        File file = outbox.dumps.scratch();
        if (outbox.dumps.folder.getUsableSpace() / 2 < heapBytes) {
            throw new IOException("the disk has no room for the dump and its compressed copy");
        }
        try {
            if (!file.createNewFile() || !hook.dump(file.getPath()) || file.length() == 0) {
                throw new IOException("the hook made no dump");
            }
            outbox.addDump(file, page, at);
        } finally {
            Disk.delete(file);
        }
    }
}
