package io.nativescope.classes;

import io.nativescope.binding.AgentContext;
import io.nativescope.bridge.Hook;
import io.nativescope.holders.HolderSearch;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Classes;
import io.nativescope.isolation.Internal;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Counts class loaders as handles, which the collector closes. */
public final class Loaders extends Plan implements Hook, SnapshotWriter {
    /** Fewer are no finding. */
    private static final int MANY = 10;

    private static final double NEARLY_FULL = 0.85;
    private static final long PATIENCE_MILLIS = 60_000;
    private static final long PREPARING_MILLIS = 5000;

    private final AgentContext context;
    private final Runnable search;
    private final Runnable endChunk;
    private final Runnable prepare = this::prepare;
    private final Kind kind;
    private final HandleSpace space;
    private final Site stackless;

    /** How many had been made at the last collection that was asked for. */
    private volatile long madeAtCollection;

    private volatile long liveAtSearch;
    private volatile boolean isPrepared;

    /** Null if it has no limit. */
    private MemoryPoolMXBean limitedMetaspace;

    public Loaders(AgentContext context, HolderSearch holders, Runnable endChunk) {
        super(
                Internal.NEW_LOADER.toString(),
                context.ledger().mode == Mode.CHECK
                        ? List.of(Internal.NEW_LOADER.type(), System.class.getName())
                        : List.of(Internal.NEW_LOADER.type()));
        this.context = context;
        search = holders::ofLoaders;
        this.endChunk = endChunk;
        Ledger ledger = context.ledger();
        kind = ledger.kind(
                "jvm.class-loader",
                "class loader",
                "Make it once and reuse it, or let go of what holds it: a thread, a ThreadLocal, a cache or a listener. A loader keeps all its classes in Metaspace.",
                new KindTraits(KindTraits.Family.CLASS, KindTraits.Unit.HANDLES, true));
        space = ledger.space();
        stackless = ledger.sites.stackless(kind.name, kind.traits, null);
        ledger.writers.add(this);
        Classes.initialise(FromConstructor.class);
    }

    /** On JDK 17, reflection makes one for each method that is called often. Those cannot pile up. */
    static boolean isReflections(ClassLoader loader) {
        return loader.getClass().getName().equals("jdk.internal.reflect.DelegatingClassLoader");
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        if (method.type().equals(System.class.getName())) {
            return method.name().equals("gc")
                    ? List.of(Advice.called(Advice.Moment.RETURN, new AfterCollection()))
                    : List.of();
        }
        // All constructors call this one.
        if (!method.name().equals(Internal.NEW_LOADER.member())
                || !method.descriptor().startsWith("(Ljava/lang/Void;")) {
            return List.of();
        }
        Internal.NEW_LOADER.setWoven(true);
        return List.of(Advice.called(Advice.Moment.RETURN, this, Operand.NOTHING, Operand.THIS));
    }

    @Override
    public void called(long number, Object loader, Object detail) {
        if (!isReflections((ClassLoader) loader)) {
            Class<?> type = loader.getClass();
            Site site = context.ledger().sites.here(stackless, type.getName().hashCode(), new FromConstructor(type));
            Handle handle = new Handle(System.identityHashCode(loader), kind, site);
            site.countOpens(1);
            space.add(handle, loader);
            space.describe(handle, type.getName(), 0);
            if (!isPrepared && kind.opened() == MANY) {
                // They may fill Metaspace within a moment of the start.
                context.housekeeper().runAndWait(prepare, PREPARING_MILLIS);
            }
        }
    }

    /** Leaves out the constructors that the outermost one has called, so that the site is the line with {@code new}. */
    private record FromConstructor(Class<?> type) implements UnaryOperator<StackTraceElement[]> {
        @Override
        public StackTraceElement[] apply(StackTraceElement[] whole) {
            StackTraceElement[] stack = Sites.withoutAgent(whole, whole.length);
            int first = 0;
            while (first + 1 < stack.length && isOwnConstructor(stack[first + 1])) {
                first++;
            }
            return Arrays.copyOfRange(stack, first, stack.length);
        }

        private boolean isOwnConstructor(StackTraceElement frame) {
            Class<?> each = type;
            while (each != null && !each.getName().equals(frame.getClassName())) {
                each = each.getSuperclass();
            }
            return each != null && frame.getMethodName().equals("<init>");
        }
    }

    /** What outlasts a program's own last collection is what it leaves, even if only a variable of main holds that. */
    private final class AfterCollection implements Hook {
        @Override
        public void called(long number, Object object, Object detail) {
            madeAtCollection = kind.opened();
            if (!(Thread.currentThread() instanceof AgentThread) && kind.live() >= 10 * MANY && isWorthASearch()) {
                context.housekeeper().runAndWait(search, PATIENCE_MILLIS);
            }
        }
    }

    private boolean isWorthASearch() {
        long live = kind.live();
        boolean isWorthIt = live >= Math.max(MANY, 2 * liveAtSearch);
        liveAtSearch = isWorthIt ? live : liveAtSearch;
        return isWorthIt;
    }

    /** Call it on the housekeeper's thread. */
    public void prepare() {
        if (isPrepared) {
            return;
        }
        if (ThisJvm.hasManagement()) {
            limitedMetaspace = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getName().equals("Metaspace")
                            && pool.getUsage().getMax() > 0)
                    .findFirst()
                    .orElse(null);
        }
        if (limitedMetaspace != null) {
            // A full Metaspace has no room for the classes that would tell of it.
            HolderSearch.preload();
            endChunk.run();
        }
        isPrepared = true;
    }

    /** Call once a second. Servers catch the error of a full Metaspace, so the holders are searched for just before. */
    public void review() {
        MemoryUsage use = limitedMetaspace == null ? null : limitedMetaspace.getUsage();
        if (use != null && use.getCommitted() >= NEARLY_FULL * use.getMax() && isWorthASearch()) {
            search.run();
        }
    }

    /** In check mode what is left at exit is a warning, so those that were dropped must be gone by then. */
    @Override
    public void finish() {
        if (context.ledger().mode == Mode.CHECK && kind.live() >= MANY && kind.opened() > madeAtCollection) {
            System.gc();
        }
    }
}
