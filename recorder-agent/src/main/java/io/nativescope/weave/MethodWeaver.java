package io.nativescope.weave;

import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AdviceAdapter;

/** Weaves advice into one method. It adds no branch but a handler, so it never has to load a class to compute frames. */
final class MethodWeaver extends AdviceAdapter {
    private static final Type OBJECT = Type.getType(Object.class);

    private final Target target;
    private final List<Advice> advice;
    private final boolean hasFrames;

    /** The starts and ends, in turn, of the code whose exceptions the advice sees. */
    private final List<Label> guarded = new ArrayList<>();

    /** The body may assign to its parameters, so those that advice needs are copied on entry. */
    private final Map<Integer, Integer> copies = new HashMap<>();

    private int self = -1;
    /** The types of what has been taken off the stack for advice about a call, and the first of their slots. */
    private Type[] callValues;

    private int firstCallValue;

    MethodWeaver(MethodVisitor next, Target target, List<Advice> advice, boolean hasFrames) {
        super(Opcodes.ASM9, next, target.access(), target.name(), target.descriptor());
        this.target = target;
        this.advice = advice;
        this.hasFrames = hasFrames;
    }

    /** A constructor that another agent has changed may call {@code super} on several paths, and each is an entry. */
    @Override
    public void visitCode() {
        super.visitCode();
        if (isConstructor()) {
            copyValues();
        }
    }

    @Override
    protected void onMethodEnter() {
        if (!isConstructor()) {
            copyValues();
        }
        if (self >= 0) {
            loadThis();
            storeLocal(self);
        }
        call(Advice.Moment.ENTRY, -1);
        setGuarded(true);
    }

    /** A constructor may not use {@code this} yet, so that copy begins as null. */
    private void copyValues() {
        for (Advice call : advice) {
            for (Operand operand : call.operands()) {
                if (operand instanceof Operand.Argument argument && !copies.containsKey(argument.index())) {
                    loadArg(argument.index());
                    copies.put(argument.index(), save(getArgumentTypes()[argument.index()]));
                } else if (operand instanceof Operand.This && self < 0) {
                    mv.visitInsn(ACONST_NULL);
                    self = save(OBJECT);
                }
            }
        }
    }

    /** One handler cannot serve the code both before and after the call of {@code super}. */
    @Override
    public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
        setGuarded(!Arrays.asList(locals).subList(0, localCount).contains(Opcodes.UNINITIALIZED_THIS));
        super.visitFrame(type, localCount, locals, stackCount, stack);
    }

    private void setGuarded(boolean wanted) {
        if (wanted == (guarded.size() % 2 == 0)) {
            guarded.add(mark());
        }
    }

    private boolean isConstructor() {
        return target.name().equals("<init>");
    }

    @Override
    protected void onMethodExit(int opcode) {
        if (opcode == RETURN) {
            call(Advice.Moment.RETURN, -1);
        } else if (opcode != ATHROW && has(Advice.Moment.RETURN)) {
            // No frame may mention this slot, since it is set on one path only.
            Type type = getReturnType();
            int result = nextLocal;
            nextLocal += type.getSize();
            mv.visitVarInsn(type.getOpcode(ISTORE), result);
            call(Advice.Moment.RETURN, result);
            mv.visitVarInsn(type.getOpcode(ILOAD), result);
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        callAround(Advice.Moment.BEFORE_CALL, opcode, owner, name, descriptor);
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        callAround(Advice.Moment.AFTER_CALL, opcode, owner, name, descriptor);
    }

    private void callAround(Advice.Moment moment, int opcode, String owner, String name, String descriptor) {
        for (Advice call : advice) {
            boolean needsValues = call.operands().contains(Operand.OfCall.RECEIVER);
            if (call.moment() == moment
                    && call.isAround(owner, name, descriptor)
                    && !(needsValues && opcode == INVOKESTATIC)) {
                callValues = needsValues ? valuesOf(descriptor) : new Type[0];
                firstCallValue = nextLocal;
                nextLocal += 2 * callValues.length;
                for (int i = callValues.length - 1; i >= 0; i--) {
                    moveCallValue(ISTORE, i);
                }
                call(call, -1);
                for (int i = 0; i < callValues.length; i++) {
                    moveCallValue(ILOAD, i);
                }
            }
        }
    }

    /** The object that is called, and then its arguments. */
    private static Type[] valuesOf(String descriptor) {
        return Type.getArgumentTypes('(' + OBJECT.getDescriptor() + descriptor.substring(1));
    }

    /** No frame may mention these slots either. */
    private Type moveCallValue(int opcode, int index) {
        mv.visitVarInsn(callValues[index].getOpcode(opcode), firstCallValue + 2 * index);
        return callValues[index];
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        if (has(Advice.Moment.THROW)) {
            // Added last, so that the method's own handlers come first.
            setGuarded(false);
            Label handler = mark();
            for (int i = 0; i < guarded.size(); i += 2) {
                mv.visitTryCatchBlock(guarded.get(i), guarded.get(i + 1), handler, null);
            }
            if (hasFrames) {
                super.visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
            }
            call(Advice.Moment.THROW, -1);
            mv.visitInsn(ATHROW);
        }
        super.visitMaxs(maxStack, maxLocals);
    }

    private boolean has(Advice.Moment moment) {
        for (Advice call : advice) {
            if (call.moment() == moment) {
                return true;
            }
        }
        return false;
    }

    private int save(Type type) {
        int local = newLocal(isReference(type) ? OBJECT : type);
        storeLocal(local);
        return local;
    }

    private void call(Advice.Moment moment, int result) {
        for (Advice call : advice) {
            if (call.moment() == moment) {
                call(call, result);
            }
        }
    }

    private void call(Advice call, int result) {
        Type[] parameters = call.method().getArgumentTypes();
        for (int i = 0; i < parameters.length; i++) {
            convert(load(call.operands().get(i), result), parameters[i]);
        }
        invokeStatic(call.bridge(), call.method());
        if (call.method().getReturnType().getSort() != Type.VOID) {
            int replaced = ((Operand.Argument) call.operands().get(1)).index();
            checkCast(getArgumentTypes()[replaced]);
            storeArg(replaced);
        }
    }

    private Type load(Operand operand, int result) {
        if (operand instanceof Operand.Argument argument) {
            loadLocal(copies.get(argument.index()));
            return getArgumentTypes()[argument.index()];
        }
        if (operand instanceof Operand.This) {
            loadLocal(self);
            return OBJECT;
        }
        if (operand instanceof Operand.OfCall value) {
            return moveCallValue(ILOAD, value.index() + 1);
        }
        if (operand instanceof Operand.Constant constant) {
            if (constant.value() instanceof Integer number) {
                push(number);
                return Type.INT_TYPE;
            }
            push((String) constant.value());
            return OBJECT;
        }
        mv.visitVarInsn(target.result().getOpcode(ILOAD), result);
        return target.result();
    }

    private void convert(Type from, Type to) {
        if (isReference(from) != isReference(to)) {
            mv.visitInsn(from.getSize() == 2 ? POP2 : POP);
            mv.visitInsn(isReference(to) ? ACONST_NULL : to.getSize() == 2 ? LCONST_0 : ICONST_0);
        } else if (!isReference(from)) {
            cast(from, to);
        }
    }

    private static boolean isReference(Type type) {
        return type.getSort() >= Type.ARRAY;
    }
}
