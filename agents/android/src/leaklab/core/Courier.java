package leaklab.core;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.concurrent.ScheduledExecutorService;

/** Empties one spool into the lab. A parcel is deleted once the lab has taken it or ruled it out. */
final class Courier {
    private static final int MOST_CUTS = 5;

    private final Spool spool;
    private final Options options;
    private final Platform platform;
    private final ScheduledExecutorService timer;
    private final Backoff backoff;

    Courier(Spool spool, Options options, Platform platform, ScheduledExecutorService timer) {
        this.spool = spool;
        this.options = options;
        this.platform = platform;
        this.timer = timer;
        backoff = new Backoff(spool, options, platform);
    }

    /** The newest goes first, so that a parcel on which the lab keeps failing cannot hold up later ones. */
    void deliver(boolean whenMetered) throws IOException {
        spool.sweep();
        if (spool.newestFirst().isEmpty()) {
            return;
        }
        try (FolderLock turn = FolderLock.tryTake(new File(spool.folder, spool.kind + ".lock"))) {
            if (turn == null || !backoff.isOver()) {
                return;
            }
            for (File file : spool.newestFirst()) {
                if (timer.isShutdown() || !whenMetered && platform.metered() || !settle(file)) {
                    return;
                }
                Disk.delete(file);
            }
        }
    }

    /** Returns whether the file is done with. */
    private boolean settle(File file) throws IOException {
        Parcel parcel;
        try {
            parcel = Parcel.open(file);
        } catch (FileNotFoundException sweptOrNoDescriptorLeft) {
            return !file.exists();
        }
        if (parcel == null) {
            platform.log("dropped a damaged " + spool.kind);
            return true;
        }
        int status;
        try {
            status = Http.post(options, timer, parcel);
        } catch (Http.CutOff cut) {
            return parcel.isDump() && givesUpOn(file) || keep(cut.getMessage(), false);
        } catch (IOException | RuntimeException failure) {
            return keep(failure.toString(), false);
        } finally {
            parcel.close();
        }
        return judge(status);
    }

    /** A refusal that comes in the middle of a body cannot be read, and each try costs the user megabytes. */
    private boolean givesUpOn(File dump) throws IOException {
        try (Ledger ledger = Ledger.open(spool.folder)) {
            long cuts = 1 + (ledger.text("cut.file").equals(dump.getName()) ? ledger.number("cut.count") : 0);
            ledger.put("cut.file", dump.getName());
            ledger.put("cut.count", cuts);
            if (cuts >= MOST_CUTS) {
                platform.log("dropped a dump that was cut off " + cuts + " times; it may be over the lab's limit");
            }
            return cuts >= MOST_CUTS;
        }
    }

    private boolean judge(int status) throws IOException {
        if (status == 400 || status == 413) {
            platform.log("dropped a " + spool.kind + ": HTTP " + status);
        } else if (status != 200) {
            // Anything else means a wrong token or address, which the next minutes will not mend.
            boolean passing = status == 408 || status == 429 || status >= 500 || status < 0;
            return keep("HTTP " + status, !passing);
        }
        backoff.reset();
        return true;
    }

    private boolean keep(String reason, boolean muchLater) throws IOException {
        platform.log("kept a " + spool.kind + " for later: " + reason);
        backoff.extend(muchLater);
        return false;
    }
}
