package io.nativescope.isolation;

import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The one place where the agent's own errors end. They are counted and recorded, and never reach the application. */
public final class AgentErrors {
    private final Coverage coverage;
    private final Map<String, AtomicLong> counts = new ConcurrentHashMap<>();

    public AgentErrors(Coverage coverage) {
        this.coverage = coverage;
    }

    public void report(String subject, Throwable error) {
        try {
            long count =
                    counts.computeIfAbsent(subject, key -> new AtomicLong()).incrementAndGet();
            String text = error.toString().split("\n")[0];
            coverage.set("errors in " + subject, Status.DROPPED, count + ", the last " + text);
            // A full heap or stack, or a security manager's refusal, is no bug in the agent.
            if (count == 1 && !(error instanceof VirtualMachineError || error instanceof SecurityException)) {
                Messages.say("internal error in " + subject + " (the application is not affected): " + text);
            }
        } catch (VirtualMachineError exhausted) {
            // There is no room even to take a note.
        }
    }

    /** Wraps a task so that it cannot throw. */
    public Runnable guard(String subject, Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (Throwable error) {
                report(subject, error);
            }
        };
    }
}
