import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import shark.HeapDiff;
import shark.HeapTraversalInput;
import shark.HprofHeapGraph;
import shark.HprofIndex;
import shark.InitialState;
import shark.JvmObjectGrowthDetectorKt;
import shark.JvmObjectGrowthReferenceMatchers;
import shark.ObjectGrowthDetector;
import shark.ReferencePattern.JavaLocalPattern;

/** Usage: SharkGrowth LOOPS_PER_DUMP. For each dump named on its input, prints what has grown in all so far. */
public class SharkGrowth {
    public static void main(String[] arguments) throws Exception {
        // By default Shark skips the locals of the main thread, where these programs keep their state.
        var matchers = JvmObjectGrowthReferenceMatchers.Companion.getDefaults().stream()
                .filter(matcher -> !(matcher.getPattern() instanceof JavaLocalPattern local
                        && local.getThreadName().equals("main")))
                .toList();
        var detector = JvmObjectGrowthDetectorKt.forJvmHeap(ObjectGrowthDetector.Companion, matchers);
        var roots = HprofIndex.Companion.defaultIndexedGcRootTags();
        var input = new BufferedReader(new InputStreamReader(System.in));
        HeapTraversalInput state = new InitialState(Integer.parseInt(arguments[0]));
        for (String file; (file = input.readLine()) != null; ) {
            try (var graph = HprofHeapGraph.Companion.openHeapGraph(new File(file), null, roots)) {
                state = detector.findGrowingObjects(graph, state);
            }
            var line = new StringBuilder("growing");
            if (state instanceof HeapDiff diff) {
                diff.getGrowingObjects().forEach(node -> line.append('\t').append(node.toString().replace('\n', ' ')));
            }
            System.out.println(line);
        }
    }
}
