package io.nativescope.follow;

import io.nativescope.bridge.Hook;
import io.nativescope.fields.FieldPath;
import io.nativescope.fields.Wrappers;
import io.nativescope.isolation.Classes;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.uses.Follower;
import io.nativescope.ledger.uses.Trail;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Advice.Moment;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.objectweb.asm.Type;

/** Makes the advice for those lines. */
public record Following(Ledger ledger, JdkInternals internals) {
    /** {@code callees} are the calls that the statement's {@code at=} names. */
    public List<Advice> advice(Statement statement, Target method, List<Target> callees) {
        Classes.initialise(Follower.class, Trail.class, Receiver.class, Modifier.class);
        Wrappers wrappers = new Wrappers(statement.scope().through(), internals);
        if (statement.verb() == Probe.Verb.TOUCH) {
            Value handle = statement.handle().in(method);
            Hook hook = new Touch(ledger.follower, wrappers, statement, FieldPath.of(handle.fields(), internals, true));
            return List.of(Advice.calledIfOn(Moment.ENTRY, hook, handle.operand(), handle.operand()));
        }
        ledger.follower.addPasser(method.type(), method.name());
        List<Advice> advice = new ArrayList<>();
        for (Target callee : new LinkedHashSet<>(callees)) {
            Receive hook = new Receive(
                    ledger, wrappers, callee.name(), statement.scope().isForApplication(), internals);
            Type[] parameters = callee.parameters();
            for (int i = 0; i < parameters.length; i++) {
                if (parameters[i].getSort() == Type.OBJECT) {
                    advice.add(Advice.calledIfOn(
                                    Moment.BEFORE_CALL,
                                    hook,
                                    Operand.NOTHING,
                                    new Operand.OfCall(i),
                                    Operand.OfCall.RECEIVER)
                            .around(List.of(callee)));
                }
            }
        }
        return advice;
    }
}
