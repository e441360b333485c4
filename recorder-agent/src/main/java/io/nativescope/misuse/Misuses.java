package io.nativescope.misuse;

import io.nativescope.bridge.Refusal;
import io.nativescope.events.FaultEvent;
import io.nativescope.events.HandleMisuseEvent;
import io.nativescope.events.UseAfterCloseEvent;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Story;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.lives.Life;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sites.Origin;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.probe.Target;
import io.nativescope.recording.Flusher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Judges and records the calls on one copy of a library that look wrong. Nothing here is on the path of a right call. */
public final class Misuses {
    // These are part of findings' fingerprints.
    private static final String USED = "used after close";
    private static final String PARENT_CLOSED = "used after what it depends on was closed";
    private static final String IN_USE = "closed during a call";
    public static final String CLOSED_TWICE = "closed twice";

    private final Ledger ledger;
    private final Flusher flusher;
    private final boolean throwing;

    /** The library's methods that close a handle, each as its class, a dot and its name. True if one of that name is not native. */
    private final Map<String, Boolean> closers = new ConcurrentHashMap<>();

    public Misuses(Ledger ledger, Flusher flusher, boolean throwing) {
        this.ledger = ledger;
        this.flusher = flusher;
        this.throwing = throwing;
    }

    public void addCloser(Target method) {
        closers.merge(method.type() + '.' + method.name(), !method.isNative(), Boolean::logicalOr);
    }

    /** The current thread is about to use a handle in this method, and {@code over} is its life or an ancestor's. */
    public void used(Target method, Life life, Life over) {
        if (!isInsideItsClose(over, method)) {
            Site site = place(method, life).site();
            Story story = story(Thread.currentThread(), life, over, close(over));
            String what = over == life ? "it" : "its " + over.kind().noun();
            record(UseAfterCloseEvent::new, site, over == life ? USED : PARENT_CLOSED, story, over);
            refuse("The " + life.kind().noun() + " is used after " + what + " was closed", "closed", story.close());
        }
    }

    /** The current thread is about to free a handle again. Returns false if it only goes on with the first close. */
    public boolean closingAgain(Target method, Life life) {
        if (isInsideItsClose(life, method)) {
            return false;
        }
        Story story = story(Thread.currentThread(), life, life, close(life));
        record(HandleMisuseEvent::new, place(method, life).site(), CLOSED_TWICE, story, life);
        refuse("The " + life.kind().noun() + " is closed a second time", "closed", story.close());
        return true;
    }

    /** The library itself has refused a close. {@code life} is null if it is no longer known. */
    public void refusedClose(Target method, Kind kind, String problem, Life life) {
        Story story = life == null
                ? new Story(Thread.currentThread().getName(), kind.name(), Story.Step.UNKNOWN, Story.Step.UNKNOWN, "")
                : story(Thread.currentThread(), life, life, close(life));
        kind.markMisused();
        ledger.faults()
                .add(
                        HandleMisuseEvent::new,
                        ledger.closer(kind, method.type(), method.name()).site(),
                        problem,
                        "",
                        1,
                        story);
    }

    /** The current thread is about to close a handle that the thread with this identity hash is using. */
    public void closingInUse(Target method, Life life, int otherThread, BooleanSupplier isStillInUse) {
        for (Thread other : AgentThread.allThreads()) {
            StackTraceElement[] stack = System.identityHashCode(other) == otherThread ? stackOf(other) : null;
            if (stack != null && isStillInUse.getAsBoolean()) {
                Opener place = place(method, life);
                Story story = story(
                        other,
                        life,
                        life,
                        new Story.Step(place.site(), Thread.currentThread().getName()));
                Site use = place.site(stack);
                record(UseAfterCloseEvent::new, use, IN_USE, story, life);
                refuse(
                        "The " + life.kind().noun() + " is closed while it is in use",
                        "used",
                        new Story.Step(use, other.getName()));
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
    private boolean isInsideItsClose(Life over, Target method) {
        int frames = closers.containsKey(method.type() + '.' + method.name()) ? -1 : 0;
        if (Thread.currentThread().getName().equals(over.closeThread())) {
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                Boolean hasLines = closers.get(frame.getClassName() + '.' + frame.getMethodName());
                frames += hasLines != null && (hasLines || frame.getLineNumber() < 0) ? 1 : 0;
            }
        }
        return frames > 0;
    }

    private Opener place(Target method, Life life) {
        return ledger.closer(life.kind(), method.type(), method.name());
    }

    private Story story(Thread caller, Life life, Life over, Story.Step close) {
        return new Story(caller.getName(), over.kind().name(), close, step(life.openOrigin(), life.openThread()), "");
    }

    private Story.Step close(Life life) {
        return life.isOpen() ? Story.Step.UNKNOWN : step(life.closeOrigin(), life.closeThread());
    }

    private Story.Step step(int origin, String thread) {
        return origin == Lives.UNSEEN
                ? Story.Step.UNKNOWN
                : new Story.Step(ledger.sites().byId(Origin.siteId(origin)), thread);
    }

    /** The JVM may not outlive the call, so a site's first fault goes to disk before it. */
    private void record(Supplier<FaultEvent> type, Site site, String problem, Story story, Life over) {
        over.kind().markMisused();
        if (ledger.faults().add(type, site, problem, "", 1, story)) {
            flusher.flush();
        }
    }

    private void refuse(String message, String verb, Story.Step other) {
        if (throwing) {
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
