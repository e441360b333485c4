package io.nativescope.follow;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.uses.Follower;
import io.nativescope.ledger.uses.Use;
import io.nativescope.terms.Frame;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A method that has been given a handle. Its line is looked up only when a snapshot needs it. */
final class Receiver implements Use {
    private final WeakReference<Class<?>> type;
    private final String name;
    private final String method;
    private final String user;
    private final Follower follower;
    private final JdkInternals internals;
    private Site site;

    Receiver(Class<?> type, String method, Ledger ledger, JdkInternals internals) {
        this.type = new WeakReference<>(type);
        this.method = method;
        this.internals = internals;
        follower = ledger.follower;
        int lambda = type.getName().indexOf("$$Lambda");
        name = lambda < 0 ? type.getName() : type.getName().substring(0, lambda);
        user = ledger.sites.jars.isOwn(new Frame(name, method, null, 0)) ? name : "";
    }

    @Override
    public String user() {
        return user;
    }

    @Override
    public synchronized Site site() {
        if (site == null) {
            site = follower.siteOf(Optional.<Class<?>>ofNullable(type.get())
                    .flatMap(known -> known.getName().equals(name) ? declaration(known) : lambda(known))
                    .orElse(new StackTraceElement(name, method, null, -1)));
        }
        return site;
    }

    private Optional<StackTraceElement> declaration(Class<?> start) {
        return Stream.<Class<?>>iterate(start, Objects::nonNull, Class::getSuperclass)
                .flatMap(each -> SourceLines.of(each.getClassLoader(), each.getName()).startOf(method).stream())
                .findFirst();
    }

    private Optional<StackTraceElement> lambda(Class<?> hidden) {
        return SourceLines.of(hidden.getClassLoader(), name).lambdaThatCalls(methodsCalledBy(hidden));
    }

    /** A lambda's class has no file, and tells only in its constant pool which method it stands for. */
    private Set<List<String>> methodsCalledBy(Class<?> hidden) {
        Set<List<String>> methods = new HashSet<>();
        if (Stream.of(Internal.CONSTANT_POOL, Internal.POOL_SIZE, Internal.POOL_TAG, Internal.POOL_MEMBER)
                .allMatch(internals::has)) {
            Object pool = internals.call(Internal.CONSTANT_POOL, hidden);
            for (int i = (int) internals.call(Internal.POOL_SIZE, pool) - 1; i > 0; i--) {
                if (internals.call(Internal.POOL_TAG, pool, i).toString().endsWith("METHODREF")) {
                    methods.add(List.of((String[]) internals.call(Internal.POOL_MEMBER, pool, i)));
                }
            }
        }
        return methods;
    }
}
