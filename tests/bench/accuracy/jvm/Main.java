import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/** Usage: java Main CLASS CASE leaky|fixed. Does one step for each line of input, or as many as it says. */
public class Main {
    interface Step {
        void run(int id) throws Exception;
    }

    static long bytesInUse() throws InterruptedException {
        System.gc();
        Thread.sleep(20); // for reference queues
        System.gc();
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        return heap + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).get(0).getMemoryUsed();
    }

    public static void main(String[] words) throws Exception {
        var make = Class.forName(words[0]).getDeclaredMethod(words[1].replace('-', '_'), boolean.class);
        var step = (Step) make.invoke(null, words[2].equals("leaky"));
        var input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        int steps = 0;
        for (String line; (line = input.readLine()) != null; ) {
            if (line.equals("measure")) {
                System.out.println("bytes " + bytesInUse());
            } else {
                for (int left = line.equals("step") ? 1 : Integer.parseInt(line); left > 0; left--) step.run(++steps);
                System.out.println("done");
            }
        }
        System.exit(0);
    }
}
