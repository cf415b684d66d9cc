package leaklab.core;

import java.nio.charset.StandardCharsets;

/** Makes the app's strings fit to send: bounded, so that a report is never too large, and free of control codes. */
final class Text {
    private static final int LABEL = 120;
    private static final int ADDRESS = 250;

    private Text() {}

    static String label(String text) {
        return bounded(text, LABEL);
    }

    /** Leaves out the parts of a URL that may hold a secret or the image itself. */
    static String address(String url) {
        if (url != null && url.regionMatches(true, 0, "data:", 0, 5)) {
            return "data:";
        }
        String plain = url == null ? null : url.replaceFirst("(?s)[?#].*", "").replaceFirst("//[^/]*@", "//");
        return bounded(plain, ADDRESS);
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String bounded(String text, int mostBytes) {
        if (text == null || text.isEmpty()) {
            return "unknown";
        }
        StringBuilder kept = new StringBuilder();
        for (int at = 0, room = mostBytes; at < text.length();) {
            int point = text.codePointAt(at);
            room -= point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
            if (room < 0) {
                break;
            }
            kept.appendCodePoint(Character.isISOControl(point) ? ' ' : point);
            at += Character.charCount(point);
        }
        return kept.toString();
    }
}
