package leaklab.core;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** When a spool may next be sent. It is in the ledger, so that neither a restart nor another process hurries it. */
final class Backoff {
    private static final long FIRST = TimeUnit.MINUTES.toMillis(1);
    private static final long LONGEST = TimeUnit.HOURS.toMillis(6);

    private final Spool spool;
    private final Platform platform;
    private final String destination;

    Backoff(Spool spool, Options options, Platform platform) {
        this.spool = spool;
        this.platform = platform;
        destination = Integer.toHexString((options.server + ' ' + options.token).hashCode());
    }

    /** A new server or token ends the pause, as does a clock that was set far back. */
    boolean isOver() throws IOException {
        try (Ledger ledger = Ledger.open(spool.folder)) {
            long left = ledger.number(key("until")) - platform.now();
            return left <= 0 || left > LONGEST || !ledger.text(key("destination")).equals(destination);
        }
    }

    void reset() throws IOException {
        try (Ledger ledger = Ledger.open(spool.folder)) {
            ledger.put(key("pause"), 0);
            ledger.put(key("until"), 0);
        }
    }

    /** Waits from half the pause to all of it, so that phones do not return together after an outage. */
    void extend(boolean toLongest) throws IOException {
        try (Ledger ledger = Ledger.open(spool.folder)) {
            long pause = toLongest ? LONGEST : Math.min(LONGEST, Math.max(FIRST, 2 * ledger.number(key("pause"))));
            ledger.put(key("pause"), pause);
            ledger.put(key("until"), platform.now() + (long) (pause * (1 + Math.random()) / 2));
            ledger.put(key("destination"), destination);
        }
    }

    private String key(String name) {
        return spool.kind + '.' + name;
    }
}
