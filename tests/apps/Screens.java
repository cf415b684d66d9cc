import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Opens and closes a screen for each line of its input. The line says who keeps it afterwards. */
public class Screens {
    abstract static class Screen implements AutoCloseable {
        @Override
        public void close() {}
    }

    static final class Player extends Screen {}

    static final class Settings extends Screen {}

    static final List<Screen> listeners = new ArrayList<>();
    static Screen lastScreen;
    static Screen lastSettings;

    static void visit(String keeper) {
        Screen player = new Player();
        player.close();
        player.close();
        lastSettings = new Settings();
        lastSettings.close();
        if (keeper.equals("list")) {
            listeners.add(player);
        } else if (keeper.equals("field")) {
            lastScreen = player;
        }
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = input.readLine()) != null; System.out.println("done")) {
            visit(line);
        }
    }
}
