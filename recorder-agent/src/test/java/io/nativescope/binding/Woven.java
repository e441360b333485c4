package io.nativescope.binding;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.bridge.Hooks;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.options.Options;
import io.nativescope.probe.ProbeException;
import io.nativescope.probe.ProbeParser;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.Mode;
import io.nativescope.weave.Weaver;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.CheckClassAdapter;

/** Weaves test classes as the agent would, checks the result, and loads it under a loader of its own. */
public final class Woven extends ClassLoader {
    public final Ledger ledger = new Ledger(Mode.CHECK, 8 << 20);
    public final AgentErrors errors = new AgentErrors(ledger.coverage);
    public final AgentContext context;
    final Weaver weaver;

    public Woven() {
        super(Woven.class.getClassLoader());
        Instrumentation none = (Instrumentation)
                Proxy.newProxyInstance(null, new Class<?>[] {Instrumentation.class}, (proxy, method, args) -> null);
        Worker helper = new Worker("helper", errors);
        helper.start();
        context = new AgentContext(
                ledger,
                Options.parse("", message -> {}),
                new ThisJvm(Mode.CHECK, false),
                errors,
                helper,
                new Flusher(helper, null, null),
                new JdkInternals(none),
                false);
        weaver = new Weaver(none, ledger.coverage, errors, helper);
        weaver.install((name, domain) -> {});
    }

    Woven probe(String text) throws ProbeException {
        weaver.add(new ProbePlan(ProbeParser.parse("test.probe", text), context, false));
        return this;
    }

    Woven builtInProbe(String text) throws ProbeException {
        weaver.add(new ProbePlan(ProbeParser.parse("test.probe", text), context, true));
        return this;
    }

    /** The class file after weaving, as at a load or at a later retransformation. */
    byte[] transform(Class<?> type, boolean loading) throws IOException {
        String name = type.getName().replace('.', '/');
        try (InputStream in = getResourceAsStream(name + ".class")) {
            byte[] original = in.readAllBytes();
            byte[] woven = weaver.transform(this, name, loading ? null : type, null, original);
            StringWriter complaints = new StringWriter();
            CheckClassAdapter.verify(
                    new ClassReader(woven == null ? original : woven), this, false, new PrintWriter(complaints));
            assertThat(complaints.toString()).isEmpty();
            return woven == null ? original : woven;
        }
    }

    /** Makes an instance of the woven class, and runs it. */
    void run(Class<? extends Runnable> type) throws IOException, ReflectiveOperationException {
        byte[] bytes = transform(type, true);
        ((Runnable) defineClass(type.getName(), bytes, 0, bytes.length)
                        .getConstructor()
                        .newInstance())
                .run();
        Hooks.deliverErrors();
    }

    /** Each kind as "name opened live". */
    public List<String> totals() {
        return ledger.view().kinds().stream()
                .map(kind -> kind.kind().name + ' ' + kind.opened() + ' ' + kind.live())
                .toList();
    }
}
