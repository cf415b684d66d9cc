package leaklab.core;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The parcels of one kind that wait to be sent, bounded by day, size and age. Each appears by a rename, so no process
 * sees half of one. Reports and dumps have a spool each, so that a dump never pushes out or holds up a report.
 */
final class Spool {
    private static final long DAY = TimeUnit.DAYS.toMillis(1);
    private static final long KEPT = 7 * DAY;
    private static final long ABANDONED = TimeUnit.HOURS.toMillis(1);
    private static final String SCRATCH = "scratch";

    final String kind;
    final File folder;
    private final int perDay;
    private final long space;
    private final Platform platform;

    Spool(File folder, String kind, int perDay, long space, Platform platform) {
        this.folder = folder;
        this.kind = kind;
        this.perDay = perDay;
        this.space = space;
        this.platform = platform;
    }

    /** Takes one from today's allowance, which all processes share. Returns false if it is used up. */
    boolean reserve() throws IOException {
        try (Ledger ledger = Ledger.open(folder)) {
            long today = platform.now() / DAY;
            long used = ledger.number(kind + ".day") == today ? ledger.number(kind + ".used") : 0;
            if (used >= perDay) {
                platform.log("the daily cap of " + perDay + " is reached: no " + kind + " is made");
                return false;
            }
            ledger.put(kind + ".day", today);
            ledger.put(kind + ".used", used + 1);
            return true;
        }
    }

    /** A name for a file in the making. If its maker is killed, `sweep` removes it. */
    File scratch() {
        return newFile(SCRATCH);
    }

    void add(String route, Parcel.Body body) throws IOException {
        File draft = scratch();
        try {
            Parcel.write(draft, route, body);
            if (draft.length() > space) {
                throw new IOException("a " + kind + " of " + draft.length() + " bytes exceeds its space of " + space);
            }
            Disk.rename(draft, newFile(kind));
        } finally {
            Disk.delete(draft);
        }
        sweep();
    }

    /** Needs no lock: processes that sweep at once choose the same files, the oldest. */
    void sweep() throws IOException {
        long room = space;
        for (File file : newestFirst()) {
            room -= file.length();
            if (room < 0 || age(file) > KEPT) {
                Disk.delete(file);
            }
        }
        for (File file : list(SCRATCH)) {
            if (age(file) > ABANDONED) {
                Disk.delete(file);
            }
        }
    }

    List<File> newestFirst() {
        return list(kind);
    }

    private File newFile(String suffix) {
        return new File(folder, String.format(Locale.ROOT, "%015d-%s.%s", platform.now(), UUID.randomUUID(), suffix));
    }

    /** A file from the future ages too, or a clock that was once wrong would keep it for ever. */
    private long age(File file) {
        return Math.abs(platform.now() - Long.parseLong(file.getName().substring(0, 15)));
    }

    private List<File> list(String suffix) {
        List<File> files = new ArrayList<>();
        String[] names = folder.list();
        for (String name : names == null ? new String[0] : names) {
            if (name.endsWith("." + suffix) && name.matches("[0-9]{15}-.*")) {
                files.add(new File(folder, name));
            }
        }
        Collections.sort(files, Collections.<File>reverseOrder());
        return files;
    }
}
