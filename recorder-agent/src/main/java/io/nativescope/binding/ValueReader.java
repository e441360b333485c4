package io.nativescope.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.agent.JdkInternals;
import io.nativescope.bridge.Hook;
import io.nativescope.weave.Target;
import java.io.File;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.objectweb.asm.Type;

/** The hook of a rule that takes more from a call than a plain handle and name. It works the values out. */
final class Reading implements Hook {

    private final Binding.Call call;
    private final Failure fails;
    private final boolean handleIsObject;
    private final boolean namesClass;
    private final FieldPath handle;
    private final FieldPath name;
    private final FieldPath owner;
    private final FieldPath size;
    private final Probe.Rule rule;
    private final Matches matches;
    // A race on these only tells the same news twice.
    private boolean toldFailure;
    private boolean toldSuccess;

    Reading(Binding.Call call, Probe.Rule rule, Target method, JdkInternals internals, Matches matches) {
        this.call = call;
        this.rule = rule;
        this.matches = matches;
        fails = rule.fails();
        handleIsObject =
                !rule.handle().isNone() && rule.handle().in(method).type(method).getSort() >= Type.ARRAY;
        namesClass = rule.name().equals(Value.CLASS);
        // Releases differ in their fields, which matters only where a handle begins or ends.
        boolean vital = rule.verb().yields() || rule.verb() == Probe.Verb.CLOSE;
        handle = FieldPath.of(rule.handle().in(method), internals, !vital);
        name = namesClass ? null : FieldPath.of(rule.name(), internals, true);
        owner = FieldPath.of(rule.owner(), internals, true);
        size = FieldPath.of(rule.size(), internals, true);
    }

    static boolean isNeeded(Probe.Rule rule, Target method) {
        Value handle = rule.handle().in(method);
        String type = handle.type(method).getClassName();
        return !handle.fields().isEmpty()
                || type.equals("java.lang.Long")
                || type.equals("java.lang.Integer")
                || !rule.name().fields().isEmpty()
                || !rule.owner().isNone()
                || !rule.size().isNone()
                || rule.fails() != null;
    }

    @Override
    public void called(long number, Object object, long result, Object named, Object owning, long bytes, Object sized) {
        if (call.isIdle() || fails != null && hasFailed(result)) {
            return;
        }
        try {
            long id = number;
            Object found = object;
            if (handle != null) {
                Object holder = handle.holder(object);
                Field field = handle.last(holder);
                if (field != null && field.getType() == long.class) {
                    tell(field.getLong(holder), null, named, owning, bytes, sized);
                    return;
                }
                found = field == null ? null : field.get(holder);
            }
            if (found instanceof Long || found instanceof Integer) {
                id = ((Number) found).longValue();
                found = null;
            } else if (found == null && handleIsObject) {
                return;
            }
            tell(id, found, named, owning, bytes, sized);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean hasFailed(long result) {
        boolean failed = fails.is(result);
        if (!toldSuccess && !(failed && toldFailure)) {
            toldFailure = true;
            toldSuccess = !failed;
            matches.called(rule, !failed);
        }
        return failed;
    }

    private void tell(long id, Object object, Object named, Object owning, long bytes, Object sized)
            throws IllegalAccessException {
        call.read(
                id,
                object,
                namesClass ? named.getClass() : FieldPath.read(name, named),
                FieldPath.read(owner, owning),
                sized == null ? bytes : bytes(FieldPath.read(size, sized)));
    }

    @Override
    public void returned(long number, Object object, Object named) {
        call.returned(number, object, named);
    }

    @Override
    public void failed(Throwable error) {
        call.failed(error);
    }

    /** Runs none of the application's code, which an arbitrary {@code toString} would be. */
    static Object label(Object name) {
        if (name instanceof String || name instanceof Class) {
            return name;
        }
        if (name instanceof byte[] utf8) {
            return new String(utf8, 0, Math.min(utf8.length, 256), UTF_8);
        }
        boolean plain = name.getClass() == File.class
                || name instanceof Path && name.getClass().getClassLoader() == null;
        return plain ? name.toString() : null;
    }

    private static long bytes(Object size) {
        if (size instanceof Long || size instanceof Integer) {
            return ((Number) size).longValue();
        }
        return size instanceof byte[] array ? array.length : size instanceof ByteBuffer buffer ? buffer.capacity() : 0;
    }
}
