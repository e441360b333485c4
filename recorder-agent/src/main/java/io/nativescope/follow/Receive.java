package io.nativescope.follow;

import io.nativescope.fields.Wrappers;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.uses.Trail;

/** The hook of a call that gives its arguments to a handler, an operator or a lambda. It takes no stack. */
final class Receive extends TrailHook {
    private final ClassValue<Receiver> receivers;
    private final boolean isForApplication;

    /** {@code method} is the name of the one that is called. */
    Receive(Ledger ledger, Wrappers wrappers, String method, boolean isForApplication, JdkInternals internals) {
        super(ledger.follower, wrappers);
        this.isForApplication = isForApplication;
        receivers = new ClassValue<>() {
            @Override
            protected Receiver computeValue(Class<?> type) {
                return new Receiver(type, method, ledger, internals);
            }
        };
    }

    @Override
    public void called(long number, Object argument, Object receiver) {
        if (receiver != null) {
            lookIn(argument, receiver);
        }
    }

    @Override
    void found(Trail trail, Object object) {
        Receiver receiver = receivers.get(object.getClass());
        if (!isForApplication || !receiver.user().isEmpty()) {
            trail.giveTo(receiver);
        }
    }
}
