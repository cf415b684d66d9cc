package leaklab.core;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;

/** Addresses reports, KOOM's reports and dumps in the lab's format, and spools them. */
final class Outbox {
    static final String DUMP_ROUTE = "/api/reports/dump";
    private static final long LARGEST_KOOM_REPORT = 1 << 20;
    private static final String RUN = UUID.randomUUID().toString();

    private static final class Gzip extends GZIPOutputStream {
        Gzip(OutputStream out) throws IOException {
            super(out, Disk.CHUNK);
        }

        /** Frees the native compressor, and leaves the stream beneath open. */
        @Override
        public void close() throws IOException {
            try {
                finish();
            } finally {
                def.end();
            }
        }
    }

    final Spool reports;
    final Spool dumps;
    private final App app;
    private final String source;

    Outbox(App app, String source, Options options, Platform platform) {
        this.app = app;
        this.source = source;
        reports = new Spool(app.folder, "report", options.reportsPerDay, options.reportSpace, platform);
        dumps = new Spool(app.folder, "dump", options.dumpsPerDay, options.dumpSpace, platform);
    }

    void addReport(Batch batch) throws IOException {
        Json report = new Json()
            .put("id", UUID.randomUUID().toString())
            .put("source", source)
            .put("app", app.name)
            .put("version", app.version)
            .put("model", app.model)
            .put("run", RUN);
        if (batch.drainInto(report) && reports.reserve()) {
            reports.add("/api/reports", out -> out.write(Text.bytes(report.toString())));
        }
    }

    void addKoomReport(FileInputStream in) throws IOException {
        long length = in.getChannel().size();
        if (length == 0 || length > LARGEST_KOOM_REPORT) {
            throw new IOException("it has " + length + " bytes, and the lab takes from 1 to " + LARGEST_KOOM_REPORT);
        }
        if (reports.reserve()) {
            reports.add("/api/reports/koom?" + origin(), out -> Disk.copy(in, out));
        }
    }

    /** The caller has reserved its place. */
    void addDump(File dump, String page, long at) throws IOException {
        String route = DUMP_ROUTE + "?id=" + UUID.randomUUID() + '&' + origin() + "&model=" + encoded(app.model)
            + "&run=" + RUN + "&page=" + encoded(page) + "&at=" + at;
        dumps.add(route, out -> {
            try (InputStream in = new FileInputStream(dump); Gzip gzip = new Gzip(out)) {
                Disk.copy(in, gzip);
            }
        });
    }

    private String origin() throws IOException {
        return "source=" + source + "&app=" + encoded(app.name) + "&version=" + encoded(app.version);
    }

    private static String encoded(String text) throws IOException {
        return URLEncoder.encode(text, "UTF-8").replace("+", "%20");
    }
}
