package leaklab.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What has been seen since the last report. Its bounds keep it within the lab's limits, and large images cannot crowd
 * out other events. Any thread may add to it; none holds its lock across I/O.
 */
final class Batch {
    private static final int SAMPLES = 100;
    private static final int EVENTS = 200;
    private static final int LARGE_IMAGES = 50;
    private static final int PAGES = 100;

    private static final class Tally {
        long shown;
        long large;
    }

    private final List<Json> samples = new ArrayList<>();
    private final List<Json> events = new ArrayList<>();
    private final Set<String> largeImages = new HashSet<>();
    private final Map<String, Tally> images = new LinkedHashMap<>();

    synchronized void addSample(Json sample) {
        if (samples.size() < SAMPLES) {
            samples.add(sample);
        }
    }

    synchronized void addEvent(Json event) {
        if (events.size() < EVENTS) {
            events.add(event);
        }
    }

    synchronized void countImage(String page, boolean large) {
        Tally tally = images.get(page);
        if (tally == null) {
            if (images.size() == PAGES) {
                return;
            }
            images.put(page, tally = new Tally());
        }
        tally.shown++;
        tally.large += large ? 1 : 0;
    }

    /** A list that scrolls shows the same image again and again; one event for each report says enough. */
    synchronized boolean wantsLargeImage(String page, String address) {
        return largeImages.size() < LARGE_IMAGES && largeImages.add(page + '\n' + address);
    }

    synchronized boolean isFull() {
        return samples.size() == SAMPLES || events.size() == EVENTS || images.size() == PAGES;
    }

    /** Moves everything into the report. Returns false if there was nothing. */
    synchronized boolean drainInto(Json report) {
        if (samples.isEmpty() && events.isEmpty() && images.isEmpty()) {
            return false;
        }
        List<Json> tallies = new ArrayList<>();
        for (Map.Entry<String, Tally> page : images.entrySet()) {
            Tally tally = page.getValue();
            tallies.add(new Json().put("page", page.getKey()).put("shown", tally.shown).put("large", tally.large));
        }
        report.put("samples", samples).put("events", events).put("images", tallies);
        samples.clear();
        events.clear();
        largeImages.clear();
        images.clear();
        return true;
    }
}
