import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/** Each case takes whether it should leak, and returns its step. cases.py has the labels. */
class Programs {
    static class Invoice implements Serializable {
        private static final long serialVersionUID = 1;
        final String number;
        final long[] cents;
        int state;

        Invoice(int id) {
            number = "INV-" + id;
            cents = new long[4 + id % 8];
        }
    }

    static <K, V> Map<K, V> lru(int limit) {
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > limit;
            }
        };
    }

    static class RateKey {
        final int currency;

        RateKey(int currency) {
            this.currency = currency;
        }
    }

    static final Map<Object, Invoice> RATES = new HashMap<>();

    static Main.Step key_without_equals(boolean leaky) {
        return id -> RATES.computeIfAbsent(leaky ? new RateKey(id % 150) : (Object) (id % 150), key -> new Invoice(id));
    }

    static Main.Step mutated_key(boolean leaky) {
        var activeRoutes = new HashSet<List<String>>();
        return id -> {
            var route = new ArrayList<>(List.of("depot", "stop " + id));
            activeRoutes.add(route);
            if (!leaky) activeRoutes.remove(route);
            route.add("home");
            activeRoutes.remove(route);
        };
    }

    static class Theme {
        final List<Runnable> themeObservers = new CopyOnWriteArrayList<>();
    }

    static Main.Step method_reference(boolean leaky) {
        var theme = new Theme();
        return id -> {
            var invoice = new Invoice(id);
            Runnable observer = invoice::hashCode;
            theme.themeObservers.add(observer);
            theme.themeObservers.remove(leaky ? (Runnable) invoice::hashCode : observer);
        };
    }

    static final ThreadLocal<ArrayDeque<Invoice>> SCOPES = ThreadLocal.withInitial(ArrayDeque::new);

    static Main.Step thread_local(boolean leaky) {
        var workers = Executors.newFixedThreadPool(4);
        return id -> workers.submit(() -> {
            SCOPES.get().push(new Invoice(id));
            boolean rejected = id % 3 == 0;
            if (!rejected || !leaky) SCOPES.get().pop();
        }).get();
    }

    static Main.Step cancelled_timeouts(boolean leaky) {
        var timeouts = new ScheduledThreadPoolExecutor(1);
        timeouts.setRemoveOnCancelPolicy(!leaky);
        timeouts.scheduleAtFixedRate(Thread::yield, 1, 1, TimeUnit.HOURS);
        return id -> timeouts.schedule(new Invoice(id)::hashCode, 1, TimeUnit.DAYS).cancel(false);
    }

    static Main.Step weak_map_value(boolean leaky) {
        var receiptsByInvoice = new WeakHashMap<Invoice, Object[]>();
        return id -> {
            var invoice = new Invoice(id);
            receiptsByInvoice.put(invoice, new Object[] {"paid", leaky ? invoice : new WeakReference<>(invoice)});
        };
    }

    static Main.Step object_stream(boolean leaky) throws Exception {
        var replica = new ObjectOutputStream(OutputStream.nullOutputStream());
        return id -> {
            replica.writeObject(new Invoice(id));
            if (!leaky && id % 250 == 0) replica.reset();
        };
    }

    static Main.Step untaken_results(boolean leaky) {
        var mailer = new ExecutorCompletionService<Invoice>(Runnable::run);
        return id -> {
            mailer.submit(() -> new Invoice(id));
            if (!leaky) mailer.take();
        };
    }

    static Main.Step future_dependents(boolean leaky) {
        var disconnected = new CompletableFuture<Void>();
        return id -> {
            var invoice = new Invoice(id);
            (leaky ? disconnected : new CompletableFuture<Void>()).thenRun(() -> invoice.state++);
        };
    }

    static final List<Class<?>> PLUGIN_TYPES = new ArrayList<>();

    static Main.Step class_loader(boolean leaky) {
        return id -> {
            if (id % 10 != 0) return;
            var loader = new ClassLoader(Programs.class.getClassLoader()) {};
            var plugin = Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (self, method, words) -> null);
            PLUGIN_TYPES.add(plugin.getClass());
            if (!leaky) PLUGIN_TYPES.remove(plugin.getClass());
        };
    }

    static Main.Step log_handler(boolean leaky) {
        var log = Logger.getLogger("jobs");
        return id -> {
            var handler = new StreamHandler();
            log.addHandler(handler);
            handler.close();
            if (!leaky) log.removeHandler(handler);
        };
    }

    static Main.Step shutdown_hook(boolean leaky) {
        return id -> {
            var hook = new Thread(new Invoice(id)::hashCode);
            Runtime.getRuntime().addShutdownHook(hook);
            if (!leaky) Runtime.getRuntime().removeShutdownHook(hook);
        };
    }

    static Main.Step executor_per_call(boolean leaky) {
        return id -> {
            Thread.sleep(2);
            if (id % 5 != 0) return;
            var exporter = Executors.newFixedThreadPool(1);
            exporter.submit(() -> new Invoice(id)).get();
            if (!leaky) exporter.shutdown();
        };
    }

    static Main.Step capture_buffer(boolean leaky) {
        var wireCapture = new ByteArrayOutputStream();
        return id -> {
            wireCapture.write(("POST /invoices/" + id + " HTTP/1.1 accepted with status 201\n").getBytes());
            if (!leaky && wireCapture.size() > 64 * 1024) wireCapture.reset();
        };
    }

    static Main.Step window_eviction(boolean leaky) {
        var eventsByTime = new TreeMap<Long, Invoice>();
        return id -> {
            eventsByTime.put(id * 1000L, new Invoice(id));
            eventsByTime.headMap(leaky ? id - 300L : (id - 300L) * 1000).clear();
        };
    }

    static Main.Step lock_per_key(boolean leaky) {
        var locksByAccount = new ConcurrentHashMap<String, Object>();
        return id -> {
            String account = new UUID(id, id).toString();
            synchronized (locksByAccount.computeIfAbsent(leaky ? account : "stripe " + id % 256, key -> new Object())) {
                new Invoice(id).state++;
            }
        };
    }

    static Main.Step lru_cache(boolean leaky) {
        Map<Integer, Invoice> recent = lru(1000);
        return id -> recent.put(id, new Invoice(id));
    }

    static Main.Step expiring_sessions(boolean leaky) {
        var sessions = new ConcurrentHashMap<Integer, Invoice>();
        var reaper = Executors.newSingleThreadScheduledExecutor();
        return id -> {
            sessions.put(id, new Invoice(id));
            reaper.schedule(() -> sessions.remove(id), 1, TimeUnit.SECONDS);
        };
    }

    static Main.Step buffer_pool(boolean leaky) {
        var idle = new ArrayDeque<ByteBuffer>();
        var chance = new Random(1);
        return id -> {
            var borrowed = new ArrayList<ByteBuffer>();
            int wanted = Math.min(64, 1 + (int) (-8 * Math.log(1 - chance.nextDouble())));
            while (borrowed.size() < wanted) borrowed.add(idle.isEmpty() ? ByteBuffer.allocateDirect(4096) : idle.pop());
            idle.addAll(borrowed);
        };
    }

    static Main.Step soft_thumbnails(boolean leaky) {
        var thumbnails = new HashMap<Integer, SoftReference<byte[]>>();
        var file = Path.of(System.getProperty("java.home"), "release");
        return id -> {
            try (var channel = FileChannel.open(file)) {
                thumbnails.computeIfAbsent(id % 400, key -> new SoftReference<>(new byte[2048]));
                channel.size();
            }
        };
    }
}
