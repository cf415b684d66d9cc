import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;

/** Usage: VisualVmPeer DUMP [classes]. Prints the class table and, without "classes", the 20 largest holders. */
public final class VisualVmPeer {
    private VisualVmPeer() {}

    public static void main(String[] arguments) throws IOException {
        Heap heap = HeapFactory.createHeap(new File(arguments[0]));
        Map<String, long[]> rows = new HashMap<>();
        for (JavaClass type : heap.getAllClasses()) {
            long[] row = rows.computeIfAbsent(type.getName(), name -> new long[2]);
            row[0] += type.getInstancesCount();
            row[1] += type.getAllInstancesSize();
        }
        String classes = rows.entrySet().stream()
                .map(row -> "\"" + row.getKey() + "\": [" + row.getValue()[0] + ", " + row.getValue()[1] + "]")
                .collect(Collectors.joining(", "));
        String top = arguments.length > 1 ? "" : heap.getBiggestObjectsByRetainedSize(20).stream()
                .map(object -> String.format("[\"0x%x\", %d]", object.getInstanceId(), object.getRetainedSize()))
                .collect(Collectors.joining(", "));
        System.out.println("{\"classes\": {" + classes + "}, \"top\": [" + top + "]}");
    }
}
