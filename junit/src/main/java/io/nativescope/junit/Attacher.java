package io.nativescope.junit;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;

/** Runs in a process of its own, because a JVM may not attach to itself without a flag. */
final class Attacher {
    private Attacher() {}

    /** The arguments are the process id, the agent's jar and its options. */
    public static void main(String[] args) {
        try {
            VirtualMachine jvm = VirtualMachine.attach(args[0]);
            jvm.loadAgent(args[1], args[2]);
            jvm.detach();
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException | IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
