package leaklab.core;

import java.util.List;

/** Writes one JSON object. It leaves out null and negative values, which stand for "not known". */
final class Json {
    private final StringBuilder members = new StringBuilder();

    /** Takes a String that has been through `Text`, a Number, a Boolean, a Json, or a List of those. */
    Json put(String key, Object value) {
        if (value != null && !(value instanceof Number && ((Number) value).doubleValue() < 0)) {
            members.append(members.length() > 0 ? "," : "");
            write(key);
            members.append(':');
            write(value);
        }
        return this;
    }

    @Override
    public String toString() {
        return "{" + members + "}";
    }

    private void write(Object value) {
        if (value instanceof String) {
            members.append('"').append(((String) value).replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
        } else if (value instanceof List) {
            String separator = "";
            members.append('[');
            for (Object item : (List<?>) value) {
                members.append(separator);
                write(item);
                separator = ",";
            }
            members.append(']');
        } else {
            members.append(value);
        }
    }
}
