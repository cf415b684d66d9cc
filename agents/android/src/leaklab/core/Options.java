package leaklab.core;

import java.net.MalformedURLException;
import java.net.URL;
import java.util.concurrent.TimeUnit;

/** What an app may choose. No setter throws: a bad value is logged at the start, and the library stays off. */
public final class Options implements Cloneable {
    final String server;
    final String token;
    double sampleRate = 1;
    long pollMillis = TimeUnit.SECONDS.toMillis(15);
    long sampleMillis = TimeUnit.MINUTES.toMillis(5);
    long reportMillis = TimeUnit.MINUTES.toMillis(15);
    long timeoutMillis = TimeUnit.SECONDS.toMillis(30);
    Double heapRatio;
    int threads = 750;
    int fds = 1000;
    int reportsPerDay = 200;
    int dumpsPerDay = 1;
    long reportSpace = 2L << 20;
    long dumpSpace = 128L << 20;
    boolean dumpsWhenMetered;
    boolean manualStartup;
    DumpHook dumpHook;

    /** Anyone can read the token out of the app, so give one of scope `report`. */
    public Options(String server, String token) {
        this.server = server == null ? "" : server.replaceAll("/+$", "");
        this.token = token == null ? "" : token.trim();
    }

    /** The share of installations that report. Raising it keeps those that were chosen before. */
    public Options sampleRate(double share) {
        sampleRate = share;
        return this;
    }

    public Options pollEvery(long time, TimeUnit unit) {
        pollMillis = millis(time, unit);
        return this;
    }

    public Options sampleEvery(long time, TimeUnit unit) {
        sampleMillis = millis(time, unit);
        return this;
    }

    public Options reportEvery(long time, TimeUnit unit) {
        reportMillis = millis(time, unit);
        return this;
    }

    /** For each of connecting, writing 64 KB, and the reply. */
    public Options timeout(long time, TimeUnit unit) {
        timeoutMillis = millis(time, unit);
        return this;
    }

    /** Replaces the default, which depends on the heap's limit. 1 turns the threshold off. */
    public Options heapRatio(double above) {
        heapRatio = above;
        return this;
    }

    public Options threads(int above) {
        threads = above;
        return this;
    }

    public Options fds(int above) {
        fds = above;
        return this;
    }

    public Options reportsPerDay(int most) {
        reportsPerDay = most;
        return this;
    }

    public Options dumpsPerDay(int most) {
        dumpsPerDay = most;
        return this;
    }

    public Options reportSpace(long bytes) {
        reportSpace = bytes;
        return this;
    }

    public Options dumpSpace(long compressedBytes) {
        dumpSpace = compressedBytes;
        return this;
    }

    public Options dumpsWhenMetered(boolean send) {
        dumpsWhenMetered = send;
        return this;
    }

    /** Leaves it to the app to say when its startup is complete. */
    public Options manualStartup(boolean manual) {
        manualStartup = manual;
        return this;
    }

    /** Without a hook there are no dumps. An untrimmed dump holds whatever user data was in memory. */
    public Options dumpHook(DumpHook hook) {
        dumpHook = hook;
        return this;
    }

    Options checkedCopy() {
        require(isServer(server), "the server must be an http or https URL without user, query or fragment");
        require(token.matches("[!-~]+"), "the token must be printable ASCII without spaces");
        require(sampleRate >= 0 && sampleRate <= 1, "sampleRate must be from 0 to 1");
        require(heapRatio == null || heapRatio > 0 && heapRatio <= 1, "heapRatio must be above 0 and at most 1");
        require(threads > 0 && fds > 0, "threads and fds must be above 0");
        require(pollMillis > 0 && sampleMillis > 0 && reportMillis > 0, "an interval must be 1 ms or more");
        require(timeoutMillis > 0 && timeoutMillis <= Integer.MAX_VALUE, "timeout must be from 1 ms to 24 days");
        require(reportsPerDay >= 0 && dumpsPerDay >= 0, "a daily cap cannot be negative");
        require(reportSpace > 0 && dumpSpace > 0, "reportSpace and dumpSpace must be above 0");
        try {
            return (Options) clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static long millis(long time, TimeUnit unit) {
        return unit == null ? 0 : unit.toMillis(time);
    }

    private static boolean isServer(String text) {
        try {
            URL url = new URL(text);
            return url.getProtocol().matches("https?") && !url.getHost().isEmpty() && !text.matches("(?s).*[@?#\\s].*");
        } catch (MalformedURLException malformed) {
            return false;
        }
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
