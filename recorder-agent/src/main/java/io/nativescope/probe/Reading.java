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

    Reading(Binding.Call call, Probe.Rule rule, Target method, JdkInternals internals) {
        this.call = call;
        fails = rule.fails();
        handleIsObject =
                !rule.handle().isNone() && rule.handle().in(method).type(method).getSort() >= Type.ARRAY;
        namesClass = rule.name() == Value.CLASS;
        // Releases differ in their fields, which matters only where a handle begins or ends.
        boolean vital = rule.verb().yields() || rule.verb() == Probe.Verb.CLOSE;
        handle = new FieldPath(rule.handle().in(method), internals, !vital);
        name = new FieldPath(rule.name(), internals, true);
        owner = new FieldPath(rule.owner(), internals, true);
        size = new FieldPath(rule.size(), internals, true);
    }

    static boolean isNeeded(Probe.Rule rule, Target method) {
        Value handle = rule.handle().in(method);
        String type = handle.type(method).getClassName();
        return !handle.fields().isEmpty()
                || type.equals("java.lang.Long")
                || type.equals("java.lang.Integer")
                || !rule.name().fields().isEmpty()
                || rule.name() == Value.CLASS
                || !rule.owner().isNone()
                || !rule.size().isNone()
                || rule.fails() != null;
    }

    @Override
    public void called(long number, Object object, long result, Object named, Object owning, long bytes, Object sized) {
        if (fails != null && fails.is(result)) {
            return;
        }
        long id = number;
        Object found = object;
        if (!handle.isEmpty()) {
            Object holder = handle.holder(object);
            Field field = handle.last(holder);
            if (field != null && field.getType() == long.class) {
                tell(address(field, holder), null, named, owning, bytes, sized);
                return;
            }
            found = handle.read(object);
        }
        if (found instanceof Long || found instanceof Integer) {
            id = ((Number) found).longValue();
            found = null;
        } else if (found == null && handleIsObject) {
            return;
        }
        tell(id, found, named, owning, bytes, sized);
    }

    private void tell(long id, Object object, Object named, Object owning, long bytes, Object sized) {
        call.read(
                id,
                object,
                namesClass ? named.getClass() : name.read(named),
                owner.read(owning),
                sized == null ? bytes : bytes(size.read(sized)));
    }

    private static long address(Field field, Object holder) {
        try {
            return field.getLong(holder);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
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
