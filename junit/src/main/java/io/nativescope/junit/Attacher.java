package io.nativescope.junit;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;

/**
 * The program of a short-lived JVM, since a JVM may not attach to itself, and on the module path may lack {@code jdk.attach}.
 * Its class file is all that it is given.
 */
final class Attacher {
    private Attacher() {}

    /** Takes a process's id, the agent's jar and its options. If it fails, its last line says why. */
    public static void main(String[] args) {
        try {
            VirtualMachine tests = VirtualMachine.attach(args[0]);
            try {
                tests.loadAgent(args[1], args[2]);
            } finally {
                tests.detach();
            }
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException | IOException e) {
            System.out.println(e.getMessage());
            System.exit(1);
        }
    }
}
