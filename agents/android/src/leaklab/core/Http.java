package leaklab.core;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One POST. The body is streamed, so a dump takes no heap, and every step has a deadline. */
final class Http {
    /** The server was reached, but the body did not get through. */
    static final class CutOff extends IOException {
        private static final long serialVersionUID = 1;

        CutOff(IOException cause) {
            super(cause);
        }
    }

    private final Options options;
    private final ScheduledExecutorService timer;
    private final HttpURLConnection connection;
    private final Parcel parcel;
    private Future<?> deadline;

    private Http(Options options, ScheduledExecutorService timer, Parcel parcel) throws IOException {
        this.options = options;
        this.timer = timer;
        this.parcel = parcel;
        connection = (HttpURLConnection) new URL(options.server + parcel.route).openConnection();
    }

    /** Returns the status. The timer must not be the calling thread. */
    static int post(Options options, ScheduledExecutorService timer, Parcel parcel) throws IOException {
        Http http = new Http(options, timer, parcel);
        try {
            http.configure();
            return http.exchange();
        } catch (HttpRetryException refusal) {
            return refusal.responseCode(); // how a streamed request learns of a 401
        } finally {
            http.cancelDeadline();
            http.connection.disconnect();
        }
    }

    private void configure() throws IOException {
        String type = parcel.isDump() ? "application/octet-stream" : "application/json";
        connection.setRequestMethod("POST");
        connection.setInstanceFollowRedirects(false); // the token would go along
        connection.setUseCaches(false);
        connection.setDoOutput(true);
        connection.setConnectTimeout((int) options.timeoutMillis);
        connection.setReadTimeout((int) options.timeoutMillis);
        connection.setFixedLengthStreamingMode(parcel.length);
        connection.setRequestProperty("Authorization", "Bearer " + options.token);
        connection.setRequestProperty("Content-Type", type);
        connection.setRequestProperty("Connection", "close");
    }

    private int exchange() throws IOException {
        renewDeadline();
        OutputStream out = connection.getOutputStream();
        try {
            writeBody(out);
        } catch (IOException failure) {
            throw new CutOff(failure);
        }
        renewDeadline();
        return connection.getResponseCode();
    }

    private void writeBody(OutputStream out) throws IOException {
        byte[] chunk = new byte[Disk.CHUNK];
        for (int count; (count = parcel.body.read(chunk)) >= 0;) {
            renewDeadline();
            out.write(chunk, 0, count);
        }
        out.close();
    }

    /** The connection's own timeouts cover neither a write nor a reply that trickles in. */
    private void renewDeadline() {
        cancelDeadline();
        deadline = timer.schedule(connection::disconnect, options.timeoutMillis, TimeUnit.MILLISECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
