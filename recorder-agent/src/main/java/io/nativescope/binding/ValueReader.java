package io.nativescope.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.probe.Failure;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import java.io.File;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.objectweb.asm.Type;

/** The hook of a rule that takes more from a call than a plain handle and name. It works the values out. */
final class ValueReader implements Hook {

    @Stable
    private final Binding.Call call;

    private final Failure fails;
    private final boolean handleIsObject;
    private final boolean namesClass;
    /** Whether the handle and the size are numbers, and no field has to be read. */
    @Stable
    private final boolean isPlain;

    /** Null unless the handle is {@code this}, and all else that is taken is a size. That is read only with a stack. */
    @Stable
    private final Binding.Open objectOpener;

    private final FieldPath handle;
    private final FieldPath name;
    private final FieldPath owner;
    private final FieldPath size;
    private final Probe.Statement statement;
    private final Matches matches;
    // These are not locked. At worst two threads report the same result.
    private boolean reportedFailure;
    private boolean reportedSuccess;

    ValueReader(Binding.Call call, Probe.Statement statement, Target method, JdkInternals internals, Matches matches) {
        this.call = call;
        this.statement = statement;
        this.matches = matches;
        fails = statement.fails();
        handleIsObject = !statement.handle().isNone()
                && statement.handle().in(method).type(method).getSort() >= Type.ARRAY;
        namesClass = statement.name().equals(Value.CLASS);
        // Releases differ in their fields, which matters only where a handle begins or ends.
        boolean vital = statement.verb().yields() || statement.verb() == Probe.Verb.CLOSE;
        handle = FieldPath.of(statement.handle().in(method), internals, !vital);
        name = namesClass ? null : FieldPath.of(statement.name(), internals, true);
        owner = FieldPath.of(statement.owner(), internals, true);
        size = FieldPath.of(statement.size(), internals, true);
        boolean sizeIsObject = !statement.size().isNone()
                && statement.size().in(method).type(method).getSort() >= Type.ARRAY;
        isPlain = !handleIsObject && !sizeIsObject && handle == null && name == null && owner == null && size == null;
        boolean onlySized = statement.handle().in(method).operand() instanceof Operand.This
                && handle == null
                && statement.name().isNone();
        objectOpener = onlySized && call instanceof Binding.Open open && open.isSimple() ? open : null;
    }

    static boolean isNeeded(Probe.Statement statement, Target method) {
        Value handle = statement.handle().in(method);
        String type = handle.type(method).getClassName();
        return !handle.fields().isEmpty()
                || type.equals("java.lang.Long")
                || type.equals("java.lang.Integer")
                || !statement.name().fields().isEmpty()
                || !statement.owner().isNone()
                || !statement.size().isNone()
                || statement.fails() != null;
    }

    @Override
    @ForceInline
    public void calledWithDetails(
            long number, Object object, long result, Object named, Object owning, long bytes, Object sized) {
        if (call.isIdle() || fails != null && hasFailed(result)) {
            return;
        }
        if (isPlain) {
            call.read(number, null, namesClass ? named.getClass() : named, owning, bytes);
        } else if (objectOpener != null) {
            ObjectTable sampled = object == null ? null : objectOpener.openUnsized(object);
            if (sampled != null) {
                setSize(sampled, object, bytes, sized);
            }
        } else {
            follow(number, object, named, owning, bytes, sized);
        }
    }

    @DontInline
    private void setSize(ObjectTable table, Object object, long bytes, Object sized) {
        try {
            table.setSize(object, sized == null ? bytes : bytes(FieldPath.read(size, sized)));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @DontInline
    private void follow(long number, Object object, Object named, Object owning, long bytes, Object sized) {
        try {
            long id = number;
            Object found = object;
            if (handle != null) {
                Object holder = handle.holder(object);
                Field field = handle.last(holder);
                if (field != null && field.getType() == long.class) {
                    pass(field.getLong(holder), null, named, owning, bytes, sized);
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
            pass(id, found, named, owning, bytes, sized);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the handle as a {@code Long} or as an object, or null if there is none. */
    Object boxedHandle(long number, Object object) {
        try {
            Object found = handleIsObject ? FieldPath.read(handle, object) : Long.valueOf(number);
            return found instanceof Integer narrow ? Long.valueOf(narrow) : found;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean hasFailed(long result) {
        boolean failed = fails.is(result);
        if (!reportedSuccess && !(failed && reportedFailure)) {
            reportedFailure = true;
            reportedSuccess = !failed;
            matches.called(statement, !failed);
        }
        return failed;
    }

    private void pass(long id, Object object, Object named, Object owning, long bytes, Object sized)
            throws IllegalAccessException {
        call.read(
                id,
                object,
                namesClass ? named.getClass() : FieldPath.read(name, named),
                FieldPath.read(owner, owning),
                sized == null ? bytes : bytes(FieldPath.read(size, sized)));
    }

    @Override
    public void called(long number, Object object, Object named) {
        call.called(number, object, named);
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
