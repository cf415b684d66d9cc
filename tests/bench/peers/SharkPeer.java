import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import shark.CloseableHeapGraph;
import shark.HeapAnalysisSuccess;
import shark.HeapAnalyzer;
import shark.HeapGraph;
import shark.HeapObject;
import shark.HprofHeapGraph;
import shark.HprofIndex;
import shark.IgnoredReferenceMatcher;
import shark.LeakTraceReference;
import shark.MetadataExtractor;
import shark.OnAnalysisProgressListener;
import shark.ReferencePattern;
import shark.internal.ObjectDominators;
import shark.internal.ObjectDominators.DominatorNode;

/** Usage: SharkPeer DUMP prints the class table and the 20 largest holders; SharkPeer DUMP ID... prints paths. */
public final class SharkPeer {
    private static final List<IgnoredReferenceMatcher> WEAK =
            List.of(ignored("java.lang.ref.Reference"), ignored("java.lang.ref.WeakReference"), ignored("java.lang.ref.SoftReference"));

    private SharkPeer() {}

    private static IgnoredReferenceMatcher ignored(String className) {
        return new IgnoredReferenceMatcher(new ReferencePattern.InstanceFieldPattern(className, "referent"));
    }

    private static String className(HeapObject object) {
        if (object instanceof HeapObject.HeapInstance instance) {
            return instance.getInstanceClassName();
        }
        if (object instanceof HeapObject.HeapObjectArray array) {
            return array.getArrayClassName();
        }
        return object instanceof HeapObject.HeapPrimitiveArray array ? array.getArrayClassName() : "java.lang.Class";
    }

    /** The public method also renders the whole tree as text, which would be unfair to time. */
    @SuppressWarnings("unchecked")
    private static void printSummary(HeapGraph graph) throws ReflectiveOperationException {
        Method build = ObjectDominators.class.getDeclaredMethod("buildDominatorTree", HeapGraph.class, List.class);
        build.setAccessible(true);
        Map<Long, DominatorNode> tree = (Map<Long, DominatorNode>) build.invoke(new ObjectDominators(), graph, WEAK);
        Map<String, Integer> counts = new HashMap<>();
        graph.getObjects().iterator().forEachRemaining(object -> counts.merge(className(object), 1, Integer::sum));
        String classes = counts.entrySet().stream()
                .map(row -> "\"" + row.getKey() + "\": [" + row.getValue() + "]")
                .collect(Collectors.joining(", "));
        String top = tree.entrySet().stream()
                .filter(row -> row.getKey() != 0 && row.getValue().getRetainedSize() > 30000)
                .sorted(Comparator.comparingInt(row -> -row.getValue().getRetainedSize()))
                .limit(20)
                .map(row -> String.format("[\"0x%x\", %d]", row.getKey(), row.getValue().getRetainedSize()))
                .collect(Collectors.joining(", "));
        System.out.println("{\"classes\": {" + classes + "}, \"top\": [" + top + "]}");
    }

    private static void printPath(File file, HeapGraph graph, long id) {
        HeapAnalysisSuccess analysis = (HeapAnalysisSuccess) new HeapAnalyzer(OnAnalysisProgressListener.Companion.getNO_OP())
                .analyze(file, graph, ignored -> Set.of(id), WEAK, false, List.of(), MetadataExtractor.Companion.getNO_OP());
        List<String> names = new ArrayList<>();
        for (LeakTraceReference step : analysis.getApplicationLeaks().get(0).getLeakTraces().get(0).getReferencePath()) {
            if (step.getReferenceType() != LeakTraceReference.ReferenceType.ARRAY_ENTRY) {
                names.add(step.getReferenceName());
            }
        }
        System.out.println(String.join(" ", names));
    }

    public static void main(String[] arguments) throws Exception {
        File file = new File(arguments[0]);
        try (CloseableHeapGraph graph =
                HprofHeapGraph.Companion.openHeapGraph(file, null, HprofIndex.Companion.defaultIndexedGcRootTags())) {
            if (arguments.length == 1) {
                printSummary(graph);
            }
            for (int i = 1; i < arguments.length; i++) {
                printPath(file, graph, Long.decode(arguments[i]));
            }
        }
    }
}
