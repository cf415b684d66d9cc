import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Obeys lines such as "keep 1000", so that a scenario can say what the program does. Answers "done". */
public final class Puppet {
    private static final List<byte[]> kept = new ArrayList<>();
    private static volatile byte[] garbage;

    private Puppet() {}

    private static void sleepForEver() {
        while (true) {
            LockSupport.park();
        }
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        List<StringBuilder> onlyInMain = new ArrayList<>();
        System.out.println("ready");
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            int amount = Integer.parseInt(words[1]);
            switch (words[0]) {
                case "keep" -> kept.add(new byte[amount]);
                case "litter" -> garbage = new byte[amount];
                case "local" -> onlyInMain.add(new StringBuilder(amount));
                default -> {
                    for (int i = 0; i < amount; i++) {
                        Thread thread = new Thread(Puppet::sleepForEver);
                        thread.setDaemon(true);
                        thread.start();
                    }
                }
            }
            System.out.println("done");
        }
    }
}
