package leaklab.core;

import java.io.File;

/** Who reports, and where its reports wait. */
public final class App {
    final String name;
    final String version;
    final String model;
    final String sideProcess;
    final File folder;

    /** `sideProcess` is the name of this process, or null in the app's main one. All share the folder. */
    public App(String name, String version, String model, String sideProcess, File folder) {
        this.name = Text.label(name);
        this.version = Text.label(version);
        this.model = Text.label(model);
        this.sideProcess = sideProcess == null ? null : Text.label(sideProcess);
        this.folder = folder;
    }
}
