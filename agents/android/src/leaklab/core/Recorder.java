package leaklab.core;

import java.util.Map;

/** Turns what happens into the samples and events of a batch, each with its time and page. */
final class Recorder {
    private static final int PROCESSES = 32;

    final Batch batch = new Batch();
    private final Pages pages;
    private final Platform platform;
    private volatile String pageless = "unknown";

    Recorder(Pages pages, Platform platform) {
        this.pages = pages;
        this.platform = platform;
    }

    void nameMissingPage(String name) {
        pageless = name;
    }

    String page() {
        return pages.currentOr(pageless);
    }

    long seconds() {
        return platform.now() / 1000;
    }

    Json sampleOf(Vitals vitals, boolean startup) {
        return stamped()
            .put("startup", startup ? true : null)
            .put("heap", vitals.heap)
            .put("heap_limit", vitals.heapLimit)
            .put("threads", vitals.threads)
            .put("fds", vitals.fds);
    }

    static void addPss(Json sample, Map<String, Long> pss) {
        Json processes = new Json();
        long sum = 0;
        int count = 0;
        for (Map.Entry<String, Long> process : pss.entrySet()) {
            sum += process.getValue();
            if (count++ < PROCESSES) {
                processes.put(Text.label(process.getKey()), process.getValue());
            }
        }
        if (sum > 0) {
            sample.put("pss", sum).put("processes", processes);
        }
    }

    void threshold(String metric, double value) {
        batch.addEvent(event("threshold").put("metric", metric).put("value", value));
    }

    void lowMemory() {
        batch.addEvent(event("low_memory"));
    }

    void trimMemory(int level) {
        batch.addEvent(event("trim_memory").put("level", level));
    }

    void image(Image image) {
        String page = page();
        boolean large = image.isLarge();
        batch.countImage(page, large);
        if (large && image.hasPixels() && batch.wantsLargeImage(page, image.address())) {
            batch.addEvent(image.describe(event("large_image")));
        }
    }

    private Json event(String kind) {
        return stamped().put("kind", kind);
    }

    private Json stamped() {
        return new Json().put("at", seconds()).put("page", page());
    }
}
