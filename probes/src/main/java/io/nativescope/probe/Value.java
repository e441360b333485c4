package io.nativescope.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.objectweb.asm.Type;

/**
 * Something that a rule takes from a call, as in {@code arg0} or {@code this.stream.address}.
 *
 * @param fields the fields that lead from the operand to the value
 */
public record Value(Operand operand, List<String> fields) {
    static final Value NONE = new Value(Operand.NOTHING, List.of());
    static final Value RETURN = new Value(Operand.RESULT, List.of());
    public static final Value THIS = new Value(Operand.THIS, List.of());
    static final Value FIRST_ARGUMENT = new Value(new Operand.Argument(0), List.of());

    /** For {@code name=class}. No field has that name. */
    public static final Value CLASS = new Value(Operand.THIS, List.of("class"));

    /** {@code this}, and each argument that may be a handle or own one. */
    static final Value OBJECTS = new Value(new Operand.Constant("objects"), List.of());

    /** Each argument of type {@code long}. */
    static final Value NUMBERS = new Value(new Operand.Constant("numbers"), List.of());

    /** Returns nothing if the text is no value. */
    static Optional<Value> parse(String text) {
        List<String> parts = List.of(text.split("\\.", -1));
        List<String> fields = parts.subList(1, parts.size());
        String first = parts.get(0).toLowerCase(Locale.ROOT);
        if (fields.contains("")) {
            return Optional.empty();
        }
        if (first.length() == 4 && first.startsWith("arg") && Character.isDigit(first.charAt(3))) {
            return Optional.of(new Value(new Operand.Argument(Character.digit(first.charAt(3), 10)), fields));
        }
        return switch (first) {
            case "return" -> Optional.of(new Value(Operand.RESULT, fields));
            case "this" -> Optional.of(new Value(Operand.THIS, fields));
            case "none" -> fields.isEmpty() ? Optional.of(NONE) : Optional.empty();
            case "objects" -> fields.isEmpty() ? Optional.of(OBJECTS) : Optional.empty();
            case "numbers" -> fields.isEmpty() ? Optional.of(NUMBERS) : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** A constructor's result is the object that it builds, and a memory segment stands for its address. */
    public Value in(Target method) {
        if (operand instanceof Operand.Result && method.name().equals("<init>")) {
            return new Value(Operand.THIS, fields);
        }
        Type type = type(method);
        boolean segment =
                fields.isEmpty() && type != null && type.getClassName().equals("java.lang.foreign.MemorySegment");
        return segment ? new Value(operand, List.of("min")) : this;
    }

    /** The operand's type, or null if the method has no such operand. */
    public Type type(Target method) {
        if (operand instanceof Operand.Argument argument) {
            return argument.index() < method.parameters().length ? method.parameters()[argument.index()] : null;
        }
        if (operand instanceof Operand.Result) {
            return method.result().getSort() == Type.VOID ? null : method.result();
        }
        return operand instanceof Operand.This && method.isStatic()
                ? null
                : Type.getObjectType(method.type().replace('.', '/'));
    }

    public boolean isNone() {
        return operand instanceof Operand.Constant;
    }

    boolean isSeveral() {
        return equals(OBJECTS) || equals(NUMBERS);
    }

    /** The single values that this stands for in a method. There is none if the method lacks it. */
    public List<Value> each(Target method) {
        if (!isSeveral()) {
            return in(method).type(method) == null ? List.of() : List.of(in(method));
        }
        List<Value> values = new ArrayList<>(equals(OBJECTS) && !method.isStatic() ? List.of(THIS) : List.of());
        Type[] parameters = method.parameters();
        for (int i = 0; i < parameters.length; i++) {
            boolean mayBeHandle = parameters[i].getSort() == Type.OBJECT
                    && !parameters[i].getClassName().matches("java\\.(lang|util)\\.\\w+");
            if (equals(OBJECTS) ? mayBeHandle : parameters[i].getSort() == Type.LONG) {
                values.add(new Value(new Operand.Argument(i), List.of()));
            }
        }
        return values;
    }
}
