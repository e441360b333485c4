package io.nativescope.misuse;

import io.nativescope.bridge.Refusal;
import io.nativescope.events.FaultEvent;
import io.nativescope.events.HandleMisuseEvent;
import io.nativescope.events.UseAfterCloseEvent;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.jit.DontInline;
import io.nativescope.ledger.EarlierCalls;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.ledger.table.CallsUnderWay;
import io.nativescope.ledger.table.Handle;
import io.nativescope.probe.Target;
import io.nativescope.recording.Flusher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Judges and records the calls on one copy of a library that look wrong. Nothing here is on the path of a right call. */
public final class Misuses {
    // These are part of findings' fingerprints.
    private static final String USED = "used after close";
    private static final String PARENT_CLOSED = "used after what it depends on was closed";
    private static final String IN_USE = "closed during a call";
    private static final String HELD = "closed before what depends on it";
    public static final String CLOSED_TWICE = "closed twice";

    private static final String USE_RULE = "use-after-close";
    private static final String MISUSE_RULE = "handle-misuse";

    private final Ledger ledger;
    private final Flusher flusher;
    private final boolean throwing;

    /** A library that refuses wrong calls itself keeps its own exception in a checked test. */
    private final boolean libraryRefuses;

    /** The library's methods that close a handle, each as its class, a dot and its name. True if one of that name is not native. */
    private final Map<String, Boolean> closers = new ConcurrentHashMap<>();

    public Misuses(Ledger ledger, Flusher flusher, boolean throwing, boolean libraryRefuses) {
        this.ledger = ledger;
        this.flusher = flusher;
        this.throwing = throwing;
        this.libraryRefuses = libraryRefuses;
    }

    public void addCloser(Target method) {
        closers.merge(method.type() + '.' + method.name(), !method.isNative(), Boolean::logicalOr);
    }

    /** The current thread is about to use a handle in this method, and {@code closed} is that or an ancestor. */
    public void used(Target method, Handle handle, Handle closed) {
        if (!isInsideItsClose(closed, method)) {
            Site site = place(method, handle).site();
            EarlierCalls earlier = earlier(Thread.currentThread(), handle, closed, close(closed));
            String what = closed == handle ? "it" : "its " + closed.kind.noun;
            record(UseAfterCloseEvent::new, site, closed == handle ? USED : PARENT_CLOSED, earlier, closed);
            refuse(
                    USE_RULE,
                    site,
                    "The " + handle.kind.noun + " is used after " + what + " was closed",
                    "closed",
                    earlier.close());
        }
    }

    /** The current thread is about to free a handle again. Returns false if it only goes on with the first close. */
    public boolean closingAgain(Target method, Handle handle) {
        if (isInsideItsClose(handle, method)) {
            return false;
        }
        EarlierCalls earlier = earlier(Thread.currentThread(), handle, handle, close(handle));
        Site site = place(method, handle).site();
        record(HandleMisuseEvent::new, site, CLOSED_TWICE, earlier, handle);
        refuse(MISUSE_RULE, site, "The " + handle.kind.noun + " is closed a second time", "closed", earlier.close());
        return true;
    }

    /** The current thread is about to close a handle that {@code holder} needs to stay open. */
    public void closingHeld(Target method, Handle handle, Handle holder) {
        EarlierCalls earlier = earlier(Thread.currentThread(), holder, handle, EarlierCalls.Step.UNKNOWN);
        Site site = place(method, handle).site();
        record(HandleMisuseEvent::new, site, HELD, earlier, handle);
        refuse(
                MISUSE_RULE,
                site,
                "The " + handle.kind.noun + " is closed before its " + holder.kind.noun,
                "opened",
                earlier.open());
    }

    /** The library itself has refused a close. {@code handle} is null if it is no longer known. */
    public void refusedClose(Target method, Kind kind, String problem, Handle handle) {
        EarlierCalls earlier = handle == null
                ? new EarlierCalls(
                        Thread.currentThread().getName(),
                        kind.name,
                        EarlierCalls.Step.UNKNOWN,
                        EarlierCalls.Step.UNKNOWN,
                        "")
                : earlier(Thread.currentThread(), handle, handle, close(handle));
        kind.markMisused();
        ledger.faults.add(
                HandleMisuseEvent::new,
                ledger.closer(kind, method.type(), method.name()).site(),
                problem,
                "",
                1,
                earlier);
    }

    /** The current thread is about to close a handle that the thread with this number is using. */
    @DontInline
    public void closingInUse(Target method, Handle handle, int otherThread, CallsUnderWay calls) {
        for (Thread other : AgentThread.allThreads()) {
            StackTraceElement[] stack = CallsUnderWay.numberOf(other) == otherThread ? stackOf(other) : null;
            if (stack != null && calls.otherUser(handle) == otherThread) {
                CallSampler place = place(method, handle);
                EarlierCalls earlier = earlier(
                        other,
                        handle,
                        handle,
                        new EarlierCalls.Step(
                                place.site(), Thread.currentThread().getName()));
                Site use = place.site(stack);
                record(UseAfterCloseEvent::new, use, IN_USE, earlier, handle);
                refuse(
                        USE_RULE,
                        use,
                        "The " + handle.kind.noun + " is closed while it is in use",
                        "used",
                        new EarlierCalls.Step(use, other.getName()));
            }
        }
    }

    /** Unlike a throwable's, a thread's stack shows the classes behind lambdas, whose names differ from run to run. */
    private static StackTraceElement[] stackOf(Thread thread) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : JdkInternals.privileged(thread::getStackTrace)) {
            if (frame.getClassName().indexOf('/') < 0) {
                frames.add(frame);
            }
        }
        return frames.toArray(new StackTraceElement[0]);
    }

    /** A close counts on its way in, and may then use the handle or call another close. */
    private boolean isInsideItsClose(Handle closed, Target method) {
        int frames = closers.containsKey(method.type() + '.' + method.name()) ? -1 : 0;
        if (Thread.currentThread().getName().equals(closed.closeThread())) {
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                Boolean hasLines = closers.get(frame.getClassName() + '.' + frame.getMethodName());
                frames += hasLines != null && (hasLines || frame.getLineNumber() < 0) ? 1 : 0;
            }
        }
        return frames > 0;
    }

    /** Takes the stacks of calls of a method on a handle. */
    public CallSampler place(Target method, Handle handle) {
        return ledger.closer(handle.kind, method.type(), method.name());
    }

    private EarlierCalls earlier(Thread caller, Handle handle, Handle closed, EarlierCalls.Step close) {
        return new EarlierCalls(caller.getName(), closed.kind.name, close, step(handle.site, handle.openThread), "");
    }

    private EarlierCalls.Step close(Handle handle) {
        return handle.isUsable() ? EarlierCalls.Step.UNKNOWN : step(handle.closeSite(), handle.closeThread());
    }

    private static EarlierCalls.Step step(Site site, String thread) {
        return site == null ? EarlierCalls.Step.UNKNOWN : new EarlierCalls.Step(site, thread);
    }

    /** The JVM may not outlive the call, so a site's first fault goes to disk before it. */
    private void record(Supplier<FaultEvent> type, Site site, String problem, EarlierCalls earlier, Handle closed) {
        closed.kind.markMisused();
        if (ledger.faults.add(type, site, problem, "", 1, earlier)) {
            flusher.flush();
        }
    }

    private void refuse(String rule, Site site, String message, String verb, EarlierCalls.Step other) {
        if (throwing || !libraryRefuses && ledger.sites.tests.refuses(rule, site)) {
            Throwable cause =
                    other.site() == null ? null : new Throwable(verb + " by thread \"" + other.thread() + '"');
            if (cause != null) {
                cause.setStackTrace(other.site().frames());
            }
            IllegalStateException exception = new IllegalStateException(message + " (found by nativescope)", cause);
            exception.setStackTrace(Sites.withoutAgent(exception.getStackTrace(), Integer.MAX_VALUE));
            throw new Refusal(exception);
        }
    }
}
