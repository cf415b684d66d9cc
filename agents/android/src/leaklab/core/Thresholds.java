package leaklab.core;

import java.util.LinkedHashMap;
import java.util.Map;

/** Says when heap, threads or descriptors have stayed high. The defaults are KOOM's. */
final class Thresholds {
    private static final int POLLS = 3;

    private static final class Streak {
        private final String metric;
        private final double recovery;
        private double previous;
        private int polls;
        private boolean fired;

        /** A fall of more than `recovery` between polls starts the count again: the app is getting better. */
        Streak(String metric, double recovery) {
            this.metric = metric;
            this.recovery = recovery;
        }

        /** Fires once, and not again until the value has been down to the limit. */
        void poll(double value, double limit, Map<String, Double> crossed) {
            if (value < 0) {
                polls = 0;
                return;
            }
            fired &= value > limit;
            polls = value > limit && value >= previous - recovery ? polls + 1 : 0;
            previous = value;
            if (polls >= POLLS && !fired) {
                fired = true;
                crossed.put(metric, value);
            }
        }
    }

    private final Options options;
    private final Streak heap = new Streak("heap_ratio", 0.05);
    private final Streak threads = new Streak("threads", 50);
    private final Streak fds = new Streak("fds", 50);

    Thresholds(Options options) {
        this.options = options;
    }

    /** Returns the metrics that fire at this poll, with their values. */
    Map<String, Double> poll(Vitals vitals) {
        Map<String, Double> crossed = new LinkedHashMap<>();
        double ratio = vitals.heapLimit > 0 ? Math.min(1, (double) vitals.heap / vitals.heapLimit) : -1;
        heap.poll(ratio, options.heapRatio != null ? options.heapRatio : defaultRatio(vitals.heapLimit), crossed);
        threads.poll(vitals.threads, options.threads, crossed);
        fds.poll(vitals.fds, options.fds, crossed);
        return crossed;
    }

    private static double defaultRatio(long heapLimit) {
        return heapLimit >= 502L << 20 ? 0.80 : heapLimit >= 246L << 20 ? 0.85 : 0.90;
    }
}
