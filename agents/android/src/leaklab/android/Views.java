package leaklab.android;

import android.content.res.Resources;
import android.view.View;
import android.view.ViewParent;
import java.util.ArrayList;
import java.util.List;
import leaklab.core.Image;

/** Reads the size and place of the view that shows an image. */
final class Views {
    private Views() {}

    static Image image(View view, String url, int width, int height, long fileBytes) {
        int viewWidth = view == null ? 0 : view.getWidth();
        int viewHeight = view == null ? 0 : view.getHeight();
        return new Image(url, width, height, fileBytes, viewWidth, viewHeight, () -> hierarchy(view));
    }

    private static List<String> hierarchy(View innermost) {
        List<String> names = new ArrayList<>();
        for (View view = innermost; view != null && names.size() < Image.HIERARCHY_DEPTH;) {
            names.add(view.getClass().getName() + idOf(view));
            ViewParent parent = view.getParent();
            view = parent instanceof View ? (View) parent : null;
        }
        return names;
    }

    /** An id made at run time has no package in its top byte, and looking it up would fill the log. */
    private static String idOf(View view) {
        int id = view.getId();
        try {
            return id == View.NO_ID || id >>> 24 == 0 ? "" : "#" + view.getResources().getResourceEntryName(id);
        } catch (Resources.NotFoundException nameless) {
            return "";
        }
    }
}
