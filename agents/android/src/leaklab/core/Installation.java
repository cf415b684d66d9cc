package leaklab.core;

import java.io.File;
import java.io.IOException;
import java.util.UUID;

/** A random id that owes nothing to the user or the device, and lasts until the app's data is cleared. */
final class Installation {
    final String id;

    Installation(File folder) throws IOException {
        try (Ledger ledger = Ledger.open(folder)) {
            if (!ledger.text("source").matches("[0-9a-f]{8}-[0-9a-f-]{27}")) {
                ledger.put("source", UUID.randomUUID());
            }
            id = ledger.text("source");
        }
    }

    /** The id decides, so all processes and runs agree, and the lab's shares of users are not skewed. */
    boolean isChosen(double sampleRate) {
        return Long.parseLong(id.substring(0, 8), 16) < sampleRate * (1L << 32);
    }
}
