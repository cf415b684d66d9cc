import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Usage: java App.java CASE. Each line of input runs one step of that case, which is answered with "done". */
public final class App {
    static final class Session {
        final long[] history = new long[16];
        int events;
    }

    record LogEntry(int id, LogEntry previous) {}

    static final class EventBus {
        final List<Runnable> listeners = new ArrayList<>();
    }

    private static final EventBus BUS = new EventBus();
    private static final Map<String, Session> sessionsByToken = new HashMap<>();
    private static final ByteArrayOutputStream transcript = new ByteArrayOutputStream();
    private static final List<Session> failedSessions = new ArrayList<>();
    private static LogEntry newestEntry;

    private static final Map<Integer, Session> recent = new LinkedHashMap<>();
    private static final Map<Integer, List<Session>> tables = new HashMap<>();
    private static final List<Session> batch = new ArrayList<>();
    private static final Map<Session, String> notes = new WeakHashMap<>();

    private App() {}

    private static List<Session> makeTable(int number) {
        List<Session> table = new ArrayList<>();
        while (table.size() < 500) {
            table.add(new Session());
        }
        return table;
    }

    private static void step(String name, int id) {
        Session session = new Session();
        switch (name) {
            case "listener" -> BUS.listeners.add(() -> session.events++);
            case "unbounded-map" -> sessionsByToken.put("token-" + id, session);
            case "linked-list" -> newestEntry = new LogEntry(id, newestEntry);
            case "growing-buffer" -> transcript.writeBytes(("served " + id + "\n").getBytes(StandardCharsets.UTF_8));
            case "occasional" -> {
                if (id % 7 == 0) {
                    failedSessions.add(session);
                }
            }
            case "lru-cache" -> {
                recent.put(id, session);
                recent.remove(id - 1500);
            }
            case "lazy-init" -> tables.computeIfAbsent(Math.min(id / 150, 4), App::makeTable);
            case "periodic-flush" -> {
                batch.add(session);
                if (batch.size() == 700) {
                    batch.clear();
                }
            }
            case "weak-references" -> notes.put(session, "seen at " + id);
            default -> throw new IllegalArgumentException("no such case: " + name);
        }
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("ready");
        for (int id = 1; input.readLine() != null; id++) {
            step(arguments[0], id);
            System.out.println("done");
        }
    }
}
