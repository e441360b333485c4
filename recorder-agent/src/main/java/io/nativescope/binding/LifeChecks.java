package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.lives.CallsUnderWay;
import io.nativescope.ledger.lives.Life;
import io.nativescope.misuse.Lives;
import io.nativescope.options.Options;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Probe.Verb;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Advice.Moment;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** The hooks that look for uses after close and second closes, and their advice. They change no count. */
final class LifeChecks {
    private final Binding binding;
    private final Lifetimes lifetimes;
    private final AgentContext context;
    private final Statement statement;
    private final Target method;
    private final boolean isOwners;

    /** {@code isOwners} says that the method's {@code this} may own a handle. */
    LifeChecks(Binding binding, AgentContext context, Statement statement, Target method, boolean isOwners) {
        this.isOwners = isOwners;
        this.binding = binding;
        this.context = context;
        this.statement = statement;
        this.method = method;
        lifetimes = binding.lifetimes;
    }

    /** {@code callees} are the calls that the statement's {@code at=} names, or none if it is about the whole method. */
    List<Advice> advice(List<Target> callees) {
        Moment before = callees.isEmpty() ? Moment.ENTRY : Moment.BEFORE_CALL;
        List<Value> handles = statement.handle().each(method);
        List<Advice> advice = new ArrayList<>();
        if (statement.verb() == Verb.USE && isLeftToTheLibrary()) {
            for (Value handle : handles) {
                advice.add(check(Moment.THROW, new RefusedUse(handle), handle));
            }
        } else if (statement.verb() == Verb.USE) {
            lifetimes.watchCalls();
            for (Value handle : handles.subList(0, Math.min(handles.size(), CallsUnderWay.MOST_HANDLES))) {
                advice.add(check(before, new Use(handle, advice.size()), handle));
            }
            Operand leave = Advice.hook(new Leave());
            for (Moment after : List.of(callees.isEmpty() ? Moment.RETURN : Moment.AFTER_CALL, Moment.THROW)) {
                advice.add(Advice.of(
                        after, Hooks.class, "called", leave, Operand.NOTHING, Operand.NOTHING, Operand.NOTHING));
            }
        } else if (statement.verb() == Verb.END) {
            advice.add(check(before, new End(handles.get(0)), handles.get(0)));
        } else if (statement.verb() == Verb.CLOSE && isCloseChecked(handles.get(0))) {
            advice.add(check(before, new BeforeClose(handles.get(0)), handles.get(0)));
        } else if (!statement.checks().parent().isNone()) {
            Value parent = statement.checks().parent().in(method);
            Operand handle = handles.get(0).operand();
            Operand none = Operand.NOTHING;
            advice.add(Advice.of(
                    Moment.RETURN,
                    Hooks.class,
                    "calledWithDetails",
                    Advice.hook(new Depends(handles.get(0), parent)),
                    handle,
                    handle,
                    none,
                    none,
                    none,
                    parent.operand(),
                    parent.operand()));
        }
        return advice.stream().map(each -> each.around(callees)).toList();
    }

    /** A binding that throws for a closed id does the checking itself, so a call that goes well needs none. */
    private boolean isLeftToTheLibrary() {
        return binding.checksIds()
                && method.isNative()
                && context.options().useAfterClose() != Options.UseAfterClose.THROW;
    }

    private boolean isCloseChecked(Value handle) {
        lifetimes.misuses.addCloser(method);
        return !isLeftToTheLibrary()
                && !(handle.operand() instanceof Operand.Result)
                && (statement.checks().isUnsafeToRepeat(method)
                        || statement.kinds().stream().anyMatch(kind -> lifetimes.of(kind).isOn));
    }

    private Advice check(Moment moment, Hook hook, Value handle) {
        Operand self = method.isStatic() || statement.verb() != Verb.CLOSE ? Operand.NOTHING : Operand.THIS;
        return Advice.of(moment, Hooks.class, "check", Advice.hook(hook), handle.operand(), handle.operand(), self);
    }

    /** Finds the life of one of a call's values. */
    private final class Finder {
        @Stable
        private final Lives lives;

        @Stable
        private final FieldPath path;

        @Stable
        private final boolean isObject;

        Finder(Value value) {
            path = FieldPath.of(value, context.internals(), true);
            isObject = value.type(method).getSort() >= Type.ARRAY;
            // A close in the owner's own method finds the life there.
            boolean hasOwner = statement.verb() == Verb.CLOSE && isOwners && statement.fails() == null;
            lifetimes.check(statement.kinds(), (!isObject || path != null) && !hasOwner);
            lives = lifetimes.lives;
        }

        /** Null if the handle is not known. */
        @ForceInline
        Life find(long number, Object object, Object self) {
            if (!isObject) {
                return lives.of(number, self);
            }
            return object == null
                    ? null
                    : path == null && !(object instanceof Number) ? lives.of(object) : follow(object, self);
        }

        @DontInline
        private Life follow(Object start, Object self) {
            try {
                Object found = FieldPath.read(path, start);
                return found instanceof Long || found instanceof Integer
                        ? lives.of(((Number) found).longValue(), self)
                        : found == null ? null : lives.of(found);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        /** An owner's word is final. A number may have been given out again in a way that the lives have missed. */
        boolean isSure(Life over, Life life, Object object) {
            return statement.kinds().contains(life.kind().name())
                    && (over != life
                            || object != null && lives.of(object) == life
                            || binding.isSurelyClosed(life.id(), method));
        }
    }

    private abstract class Check implements Hook {
        @Stable
        final Lifetimes state = lifetimes;

        /** A missed check makes no false alarm. */
        @Override
        public final void failed(Throwable error) {
            binding.report(error);
        }

        /** The handle is about to be freed. */
        @ForceInline
        final void checkNotInUse(Life life) {
            int other = state.calls == null ? 0 : state.calls.otherUser(life);
            if (other != 0) {
                reportInUse(life, other);
            }
        }

        @DontInline
        private void reportInUse(Life life, int other) {
            if (statement.verb() == Verb.END || !binding.hasMoreReferences(life)) {
                state.misuses.closingInUse(method, life, other, () -> state.calls.otherUser(life) == other);
            }
        }
    }

    private final class Use extends Check {
        @Stable
        private final Finder finder;

        @Stable
        private final int index;

        Use(Value handle, int index) {
            finder = new Finder(handle);
            this.index = index;
        }

        @Override
        @ForceInline
        public void called(long number, Object object, Object unused) {
            Life life = finder.find(number, object, null);
            if (life != null) {
                if (life.firstOver() != null) {
                    report(life, object);
                }
                state.calls.enter(life, index);
            }
        }

        /** An outer call on the same handle has reported it already. */
        @DontInline
        private void report(Life life, Object object) {
            Life over = life.firstOver();
            if (over != null && !state.calls.isEntered(life) && finder.isSure(over, life, object)) {
                // If the call is refused, nothing else will note its end.
                state.calls.leave();
                state.misuses.used(method, life, over);
            }
        }
    }

    private final class RefusedUse extends Check {
        private final Finder finder;

        RefusedUse(Value handle) {
            finder = new Finder(handle);
        }

        /** It asks only the ledger. Asking the library would clear the error that its exception describes. */
        @Override
        public void called(long number, Object object, Object unused) {
            Life life = finder.find(number, object, null);
            if (life != null && !life.isOpen() && binding.isKnownAsClosed(life.id())) {
                state.misuses.used(method, life, life);
            } else if (life == null) {
                binding.suspect(number);
            }
        }
    }

    private final class Leave extends Check {
        @Override
        @ForceInline
        public void called(long number, Object object, Object unused) {
            state.calls.leave();
        }
    }

    private final class BeforeClose extends Check {
        @Stable
        private final Finder finder;

        /** Whether freeing what is gone does harm. A library that checks its ids refuses that itself. */
        private boolean frees = statement.checks().isUnsafeToRepeat(method) && !binding.checksIds();

        BeforeClose(Value handle) {
            finder = new Finder(handle);
        }

        @Override
        @ForceInline
        public void called(long number, Object object, Object self) {
            Life life = finder.find(number, object, self);
            if (life != null) {
                if (frees && life.firstOver() != null) {
                    report(life, self != null && state.lives.of(self) == life ? self : object);
                }
                checkNotInUse(life);
            }
        }

        @DontInline
        private void report(Life life, Object object) {
            Life over = life.firstOver();
            if (life.isClosed() && finder.isSure(life, life, object)) {
                // Where another close calls this one, every close would come here and take a stack.
                frees = state.misuses.closingAgain(method, life);
            } else if (over != null && over != life) {
                state.misuses.used(method, life, over);
            }
        }
    }

    private final class End extends Check {
        private final Finder finder;

        End(Value handle) {
            finder = new Finder(handle);
        }

        @Override
        public void called(long number, Object object, Object unused) {
            Life life = finder.find(number, object, null);
            if (life != null && life.isOpen()) {
                checkNotInUse(life);
                life.end(context.ledger()
                        .closer(life.kind(), method.type(), method.name())
                        .origin());
            }
        }
    }

    private final class Depends extends Check {
        private final Finder child;
        private final Finder parent;

        Depends(Value child, Value parent) {
            this.child = new Finder(child);
            this.parent = new Finder(parent);
            lifetimes.check(
                    binding.kindNames(),
                    parent.type(method).getSort() < Type.ARRAY
                            || !parent.fields().isEmpty());
        }

        @Override
        public void calledWithDetails(
                long number,
                Object object,
                long result,
                Object name,
                Object owner,
                long parentsNumber,
                Object parentsObject) {
            Life life = child.find(number, object, null);
            Life other = parent.find(parentsNumber, parentsObject, null);
            if (life != null && other != null && other != life && other.isOpen()) {
                life.dieWith(other);
            }
        }
    }
}
