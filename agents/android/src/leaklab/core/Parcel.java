package leaklab.core;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** One request on disk: its route, then its body. Both are fixed when it is written, so a retry has the same id. */
final class Parcel implements Closeable {
    interface Body {
        /** Leaves the stream open. */
        void writeTo(OutputStream out) throws IOException;
    }

    final String route;
    final long length;
    final InputStream body;

    private Parcel(FileInputStream in) throws IOException {
        route = new DataInputStream(in).readUTF();
        length = in.getChannel().size() - in.getChannel().position();
        body = in;
    }

    static void write(File file, String route, Body body) throws IOException {
        try (FileOutputStream out = new FileOutputStream(file)) {
            new DataOutputStream(out).writeUTF(route);
            body.writeTo(out);
            out.getFD().sync();
        }
    }

    /** Returns null for a damaged file. The route is checked, since the token goes wherever it leads. */
    static Parcel open(File file) throws IOException {
        FileInputStream in = new FileInputStream(file);
        try {
            Parcel parcel = new Parcel(in);
            if (parcel.route.matches("/api/reports(/[a-z]+\\?[!-~]*)?")) {
                return parcel;
            }
        } catch (IOException damaged) {
            // The same as a wrong route.
        }
        in.close();
        return null;
    }

    boolean isDump() {
        return route.startsWith(Outbox.DUMP_ROUTE);
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
