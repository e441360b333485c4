package io.nativescope.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Messages;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.origin.Origins;
import io.nativescope.probe.Probe;
import io.nativescope.probe.ProbeException;
import io.nativescope.probe.Probes;
import java.io.File;
import java.net.URL;
import java.net.URLDecoder;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Looks at each jar that classes come from, for a probe of its own. */
public final class JarScanner {
    private static final long PATIENCE_MILLIS = 20_000;

    private final AgentContext context;
    private final WaitingProbes probes;
    private final Worker helper;
    private final Origins origins;
    /** The paths of the URLs of the jars and folders. */
    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    private final Set<String> titles = new HashSet<>();

    public JarScanner(AgentContext context, WaitingProbes probes, Worker helper) {
        this.helper = helper;
        this.context = context;
        this.probes = probes;
        origins = new Origins(
                context.ledger().sites.jars, helper, ThisJvm.program(), System.getProperty("sun.java.command", ""));
    }

    /** Adds a probe that the user named. A wrong one is complained of, because the application must still run. */
    public synchronized void addProbe(File file) {
        try {
            Probe probe = Probes.read(file);
            if (titles.add(probe.title())) {
                probes.add(probe);
            } else if (!context.attached()) {
                Messages.say("probe ignored: " + file + ": another is already for " + probe.title());
            }
        } catch (ProbeException e) {
            refuse(file.getName(), e);
        }
    }

    /** Called for every class as it loads. */
    public void meet(String internalName, ProtectionDomain domain) {
        probes.meet(internalName);
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (domain != null) {
            origins.meet(internalName.replace('/', '.'), location, domain.getClassLoader());
        }
        if (location == null
                || !location.getProtocol().equals("file") && !isNested(location)
                || seen.contains(location.getPath())) {
            return;
        }
        // A jar inside a jar is opened by the application's own code, which may need locks that this thread holds.
        if (isNested(location) || Thread.currentThread() instanceof AgentThread) {
            discover(location);
        } else {
            helper.runAndWait(() -> discover(location), PATIENCE_MILLIS);
        }
    }

    /** Whether this is a jar or a folder inside a jar on this machine, as in a Spring Boot application. */
    private static boolean isNested(URL location) {
        String path = location.getPath();
        return location.getProtocol().equals("jar")
                && path.endsWith("!/")
                && (path.startsWith("nested:") || path.startsWith("file:"));
    }

    /** Other threads that load from this jar wait here, so that none of its classes slips by before its probe is read. */
    private synchronized void discover(URL location) {
        String path = URLDecoder.decode(location.getPath().replace("+", "%2B"), UTF_8);
        File library = new File(isNested(location) ? path.substring(0, path.length() - "!/".length()) : path);
        if (!seen.contains(location.getPath())) {
            try {
                Optional<Probe> probe = isNested(location) ? Probes.carriedBy(location) : Probes.carriedBy(library);
                // The user's own probe for the library takes the place of the jar's.
                if (probe.isPresent() && titles.add(probe.get().title())) {
                    probes.add(probe.get());
                }
            } catch (ProbeException e) {
                refuse(library.getName(), e);
            }
            seen.add(location.getPath());
        }
    }

    private void refuse(String name, ProbeException e) {
        Messages.say("probe ignored: " + e.getMessage());
        context.ledger().coverage.set(name, Status.NOT_WATCHED, e.getMessage());
    }
}
