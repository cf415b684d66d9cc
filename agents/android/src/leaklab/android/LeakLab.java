package leaklab.android;

import android.app.Application;
import android.util.Log;
import android.view.View;
import java.io.File;
import leaklab.core.Monitor;
import leaklab.core.Options;
import leaklab.core.Pages;
import leaklab.core.ReleaseCallback;
import leaklab.core.Releases;

/** Reports an app's memory to a lab. No method throws or waits; failures go to logcat under the tag `leaklab`. */
public final class LeakLab {
    static final String TAG = "leaklab";
    private static final Releases RELEASES = new Releases();
    private static volatile Lifecycle running;

    private LeakLab() {}

    /** Call it from Application.onCreate, in every process. While the library runs, a second call does nothing. */
    public static synchronized void start(Application application, Options options) {
        try {
            if (running == null) {
                Pages pages = new Pages();
                Monitor monitor = new Monitor(options, new AndroidPlatform(application), pages, RELEASES);
                running = new Lifecycle(application, monitor, pages);
                running.start();
            }
        } catch (Throwable failure) {
            warn(failure);
            stop();
        }
    }

    /** Ends measuring, sending and the release callbacks, as when the user withdraws consent. */
    public static synchronized void stop() {
        Lifecycle lifecycle = running;
        running = null;
        try {
            if (lifecycle != null) {
                lifecycle.stop();
            }
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    /** Takes the startup sample, unless it has been taken. See Options.manualStartup. */
    public static void startupCompleted() {
        Lifecycle lifecycle = running;
        try {
            if (lifecycle != null) {
                lifecycle.monitor.startupCompleted();
            }
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    /** Names the page until another activity comes to the front. The lab groups by it, so leave ids out. */
    public static void page(String name) {
        Lifecycle lifecycle = running;
        try {
            if (lifecycle != null) {
                lifecycle.pages.set(name);
            }
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    /**
     * For an image loader to call on the view's thread, with the decoded size in pixels. The view may be null, and
     * `fileBytes` 0 if it is not known. The view is read during the call and not kept.
     */
    public static void imageShown(View view, String url, int width, int height, long fileBytes) {
        Lifecycle lifecycle = running;
        try {
            if (lifecycle != null) {
                lifecycle.monitor.imageShown(Views.image(view, url, width, height, fileBytes));
            }
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    /** Forwards KOOM's JSON report. The file is opened during the call, and may be deleted after it. */
    public static void koomReport(File report) {
        Lifecycle lifecycle = running;
        try {
            if (lifecycle != null) {
                lifecycle.monitor.koomReport(report);
            }
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    /** The callback lasts as long as its owner, which is held weakly. It must not capture the owner. */
    public static <T> void addReleaseCallback(T owner, ReleaseCallback<? super T> callback) {
        try {
            RELEASES.add(owner, callback);
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    public static void removeReleaseCallbacks(Object owner) {
        try {
            RELEASES.remove(owner);
        } catch (Throwable failure) {
            warn(failure);
        }
    }

    /** Callers catch for themselves rather than pass a lambda, since even making one can run out of memory. */
    static void warn(Throwable failure) {
        try {
            Log.w(TAG, failure);
        } catch (Throwable noMemoryToLog) {
            // There is nobody left to tell.
        }
    }
}
