package io.nativescope.agent;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Opens and closes a real handle of each of the JDK's kinds, and checks that the ledger saw both at the right line. Their probes
 * name private classes, which any release may change.
 */
record SelfTest(Ledger ledger, JdkInternals internals) {
    /** Opens a handle, and returns what closes it. */
    private interface Trial {
        AutoCloseable open() throws IOException, ReflectiveOperationException;
    }

    void run(Set<String> skipped) {
        if (!skipped.contains("zip")) {
            check("java.util.zip", "zip.inflater", () -> new Inflater()::end);
            check("java.util.zip", "zip.deflater", () -> new Deflater()::end);
        }
        if (!skipped.contains("nio")) {
            check("java.nio", "nio.direct-buffer", () -> freeing(ByteBuffer.allocateDirect(0)));
            check("java.nio", "nio.mapping", this::map);
        }
        if (!skipped.contains("ffm") && Runtime.version().feature() >= 22) {
            check("java.lang.foreign", "ffm.arena", () -> (AutoCloseable) Class.forName("java.lang.foreign.Arena")
                    .getMethod("ofConfined")
                    .invoke(null));
        }
    }

    private AutoCloseable map() throws IOException {
        try (FileChannel file = FileChannel.open(Path.of(System.getProperty("java.home"), "lib", "modules"))) {
            return freeing(file.map(FileChannel.MapMode.READ_ONLY, 0, 1));
        }
    }

    private AutoCloseable freeing(ByteBuffer buffer) {
        return () -> internals.call(Internal.FREE_BUFFER, internals.call(Internal.UNSAFE, null), buffer);
    }

    private void check(String subject, String kind, Trial trial) {
        String problem;
        try {
            long before = opened(kind);
            AutoCloseable handle = trial.open();
            Site site = siteOf(kind);
            handle.close();
            // After an attach the opener may be so busy that this call has no stack.
            problem = opened(kind) == before
                    ? "its open was not seen"
                    : site != null && site.users() > 0 ? "its close was not seen" : null;
            if (site != null) {
                site.countOpens(-1);
                ledger.kindNamed(kind).orElseThrow().countOpens(-1);
            }
        } catch (Exception refused) {
            ledger.coverage.set(subject, Status.PARTLY_WATCHED, "no " + kind + " could be tried: " + refused);
            return;
        }
        if (problem != null) {
            ledger.coverage.set(subject, Status.FAILED, "a " + kind + " was tried, and " + problem);
        }
    }

    private long opened(String kind) {
        return ledger.kindNamed(kind).map(Kind::opened).orElse(0L);
    }

    /** The site of this class's live handle, or null. */
    private Site siteOf(String kind) {
        for (Site site : ledger.sites.all()) {
            if (site.kind.equals(kind) && site.users() > 0 && site.line.startsWith(SelfTest.class.getName())) {
                return site;
            }
        }
        return null;
    }
}
