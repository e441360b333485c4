package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.isolation.Internal;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.terms.Frame;
import io.nativescope.terms.LibraryNames;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Notes the native libraries that Java code loads, and tells the report which of them no probe describes. */
public final class LoadedLibraries extends Plan implements Hook, SnapshotWriter {
    private static final int MOST = 200;

    private final AgentContext context;
    private final Predicate<String> isWoven;
    /** The class that loaded each, by the path or the name that it gave. */
    private final Map<String, String> loaders = new ConcurrentHashMap<>();

    /** {@code isWoven} tells whether a probe names a class. */
    public LoadedLibraries(AgentContext context, Predicate<String> isWoven) {
        super("the list of native libraries", List.of(Internal.LOAD.type()));
        this.context = context;
        this.isWoven = isWoven;
        context.ledger().writers.add(this);
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        return method.name().equals(Internal.LOAD.member()) || method.name().equals(Internal.LOAD_LIBRARY.member())
                ? List.of(Advice.called(
                        Advice.Moment.RETURN, this, Operand.NOTHING, new Operand.Argument(0), new Operand.Argument(1)))
                : List.of();
    }

    @Override
    public void called(long number, Object caller, Object library) {
        if (caller instanceof Class<?> type && type.getClassLoader() != null && loaders.size() < MOST) {
            loaders.putIfAbsent((String) library, type.getName());
        }
    }

    @Override
    public void write(boolean all) {
        Ledger ledger = context.ledger();
        loaders.forEach((library, type) -> {
            loaders.remove(library);
            String name = LibraryNames.withoutRandomPart(
                    new File(library).isAbsolute() ? new File(library).getName() : System.mapLibraryName(library));
            Frame loader = new Frame(type, "", null, 0);
            if (!loader.isJdk()
                    && !isWoven.test(type)
                    && ledger.sites.libraries.around(loader).isEmpty()) {
                ledger.coverage.set(name, Status.NO_PROBE, stillWatched());
            }
        });
    }

    private String stillWatched() {
        Coverage.Entry malloc = context.ledger().coverage.entries().get("malloc");
        if (malloc != null && malloc.status().compareTo(Status.NOT_WATCHED) < 0) {
            return "only its native memory and its use of JNI are watched";
        }
        return NativeLibrary.isLoaded() ? "only its use of JNI is watched" : "only the process's growth is watched";
    }
}
