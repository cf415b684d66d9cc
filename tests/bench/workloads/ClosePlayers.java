import java.lang.management.ManagementFactory;

/** Prints the CPU nanoseconds that making and closing an object takes, then those of the same with an unwatched class. */
public class ClosePlayers {
    static class Player {
        boolean closed;

        void close() {
            closed = true;
        }
    }

    static class Track {
        boolean closed;

        void close() {
            closed = true;
        }
    }

    static Object latest;

    static double nanoseconds(int times, Runnable work) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        for (int i = 0; i < times; i++) work.run();
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / (double) times;
    }

    public static void main(String[] arguments) {
        System.out.println(nanoseconds(20_000, () -> ((Player) (latest = new Player())).close()));
        System.out.println(nanoseconds(50_000_000, () -> ((Track) (latest = new Track())).close()));
    }
}
