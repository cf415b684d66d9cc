package leaklab.core;

/** Has the shape of KOOM's dumpers, so `ForkStripHeapDumper.getInstance()::dump` is one. */
public interface DumpHook {
    /** Runs on a thread of its own. Returns true once the file at `path` is complete. */
    boolean dump(String path) throws Exception;
}
