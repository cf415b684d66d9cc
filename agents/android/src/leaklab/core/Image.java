package leaklab.core;

import java.util.ArrayList;
import java.util.List;

/** One displayed image. It lives only for the call that reports it. A size of 0 or less is not known. */
public final class Image {
    public static final int HIERARCHY_DEPTH = 5;

    /** Names the view and then its parents. Asked only of large images, since it looks up resources. */
    public interface Hierarchy {
        List<String> names();
    }

    private static final long MEGABYTE = 1 << 20;
    private static final long MORE_THAN_A_SCREEN = 1366 * 768 + 1;

    private final String name;
    private final int width;
    private final int height;
    private final long fileBytes;
    private final int viewWidth;
    private final int viewHeight;
    private final Hierarchy hierarchy;

    public Image(String name, int width, int height, long fileBytes, int viewWidth, int viewHeight,
                 Hierarchy hierarchy) {
        this.name = name;
        this.width = Math.max(0, width);
        this.height = Math.max(0, height);
        this.fileBytes = Math.max(0, fileBytes);
        this.viewWidth = Math.max(0, viewWidth);
        this.viewHeight = Math.max(0, viewHeight);
        this.hierarchy = hierarchy;
    }

    boolean isLarge() {
        long pixels = (long) width * height;
        double viewPixels = (double) viewWidth * viewHeight;
        boolean oversized = viewPixels > 0 ? pixels >= MEGABYTE / 4 && pixels > 4 * viewPixels
                                           : pixels >= MORE_THAN_A_SCREEN;
        return oversized || fileBytes >= MEGABYTE;
    }

    /** The lab refuses a whole report that describes an image without them. */
    boolean hasPixels() {
        return width > 0 && height > 0;
    }

    String address() {
        return Text.address(name);
    }

    Json describe(Json event) {
        List<String> views = new ArrayList<>();
        for (String view : hierarchy.names()) {
            if (views.size() < HIERARCHY_DEPTH) {
                views.add(Text.label(view));
            }
        }
        return event.put("name", address())
            .put("width", width)
            .put("height", height)
            .put("file_bytes", known(fileBytes))
            .put("view_width", known(viewWidth))
            .put("view_height", known(viewHeight))
            .put("hierarchy", views);
    }

    private static long known(long size) {
        return size > 0 ? size : -1;
    }
}
