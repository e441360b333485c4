package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.fields.Condition;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.table.CallsUnderWay;
import io.nativescope.ledger.table.Handle;
import io.nativescope.misuse.OwnerField;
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
import java.util.stream.Stream;

/**
 * The hooks that look for uses after close and second closes, and their advice. They change no count.
 *
 * @param isOwners whether the method's {@code this} may own a handle
 */
record UseChecks(Binding binding, Statement statement, Target method, boolean isOwners) {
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
            binding.calls = binding.calls != null ? binding.calls : new CallsUnderWay();
            for (Value handle : handles.subList(0, Math.min(handles.size(), CallsUnderWay.MOST_HANDLES))) {
                advice.add(check(before, new Use(handle, advice.size()), handle));
            }
            Hook leave = new Leave(binding);
            for (Moment after : List.of(callees.isEmpty() ? Moment.RETURN : Moment.AFTER_CALL, Moment.THROW)) {
                advice.add(Advice.called(after, leave));
            }
        } else if (statement.verb() == Verb.END) {
            advice.add(check(before, new End(handles.get(0)), handles.get(0)));
        } else if (statement.verb() == Verb.CLOSE && isCloseChecked(handles.get(0))) {
            advice.add(check(before, new BeforeClose(handles.get(0)), handles.get(0)));
        } else if (!statement.checks().parent().isNone()) {
            Value parent = statement.checks().parent().in(method);
            Operand handle = handles.get(0).operand();
            Operand none = Operand.NOTHING;
            advice.add(Advice.withDetails(
                    Moment.RETURN,
                    new Depends(handles.get(0), parent),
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
        return checksIds() && method.isNative() && binding.useAfterClose() != Options.UseAfterClose.THROW;
    }

    private boolean isCloseChecked(Value handle) {
        binding.misuses.addCloser(method);
        return !isLeftToTheLibrary()
                && !(handle.operand() instanceof Operand.Result)
                && (statement.checks().isUnsafeToRepeat(method)
                        || statement.kinds().stream().anyMatch(kind -> binding.state(kind).isChecked));
    }

    private Advice check(Moment moment, Hook hook, Value handle) {
        Operand self = method.isStatic() || statement.verb() != Verb.CLOSE ? Operand.NOTHING : Operand.THIS;
        return Advice.called(moment, hook, handle.operand(), handle.operand(), self);
    }

    /** Whether the library checks each id itself, and refuses one that is closed. */
    private boolean checksIds() {
        return Semantics.of(binding.probe).hasCheckedIds();
    }

    /** A hook that finds the record of one of a call's values. */
    private class Check implements Hook {
        @Stable
        final Binding library = binding;

        @Stable
        final ValueReader reader;

        @Stable
        private final OwnerField.Access selfField = OwnerField.in(Value.THIS, method);

        Check(Value value, List<String> kinds) {
            reader = ValueReader.of(value, method, binding.context.internals(), true);
            // A close in the owner's own method finds the record there.
            binding.check(kinds, (reader.isNumber() || reader.path() != null) && !isOwners);
        }

        Check(Value value) {
            this(value, statement.kinds());
        }

        /** Null if the handle is not known. {@code self} may be its owner, or null. */
        @ForceInline
        final Handle find(long number, Object operand, Object self) {
            if (reader.isNumber()) {
                return byNumber(number, self);
            }
            Handle owned = reader.path() == null ? reader.field().get(operand) : null;
            return owned != null || operand == null ? owned : search(operand, self);
        }

        @ForceInline
        private Handle byNumber(long id, Object self) {
            Handle owned = selfField.get(self);
            return owned != null && owned.id() == id ? owned : library.space.find(id, null, library.kinds);
        }

        @DontInline
        private Handle search(Object operand, Object self) {
            Object found = reader.read(operand);
            if (found == null || ValueReader.objectOf(found) == null) {
                return found == null ? null : byNumber(ValueReader.idOf(0, found), self);
            }
            Handle owned = reader.field().get(found);
            return owned != null || !library.hasOwnersWithoutField
                    ? owned
                    : library.space.find(ValueReader.idOf(0, found), found, library.kinds);
        }

        /** An owner's word is final. A number may have been given out again unseen. */
        final boolean isSure(Handle closed, Handle handle, Object operand, Object self) {
            boolean isFromOwner = selfField.get(self) == handle || ValueReader.objectOf(reader.read(operand)) != null;
            return statement.kinds().contains(handle.kind.name)
                    && (closed != handle || isFromOwner || library.isSurelyClosed(handle.id(), method));
        }

        /** The handle is about to be freed. */
        @ForceInline
        final void checkNotInUse(Handle handle) {
            int other = library.calls == null ? 0 : library.calls.otherUser(handle);
            if (other != 0 && (statement.verb() == Verb.END || handle.references() <= 1)) {
                library.misuses.closingInUse(method, handle, other, library.calls);
            }
        }
    }

    private final class Use extends Check {
        @Stable
        private final int place;

        /** {@code index} tells which of the call's handles this is. */
        Use(Value handle, int index) {
            super(handle);
            place = index + 1;
        }

        @Override
        @ForceInline
        public void called(long number, Object object, Object unused) {
            Handle handle = find(number, object, null);
            if (handle != null) {
                if (handle.closedAncestor() != null) {
                    report(handle, object);
                }
                library.calls.enter(handle, place - 1);
            }
        }

        /** An outer call on the same handle has reported it already. */
        @DontInline
        private void report(Handle handle, Object object) {
            Handle closed = handle.closedAncestor();
            if (!library.calls.isEntered(handle) && isSure(closed, handle, object, null)) {
                // If the call is refused, nothing else will note its end.
                library.calls.leave();
                library.misuses.used(method, handle, closed);
            }
        }
    }

    /** It asks only the ledger. Asking the library would clear the error that its exception describes. */
    private final class RefusedUse extends Check {
        RefusedUse(Value handle) {
            super(handle);
        }

        @Override
        public void called(long number, Object object, Object unused) {
            Handle handle = find(number, object, null);
            if (handle == null) {
                library.refusedUnknown(number);
            } else if (!handle.isUsable() && library.seesEveryOpen()) {
                library.misuses.used(method, handle, handle);
            }
        }
    }

    private record Leave(Binding library) implements Hook {
        @Override
        @ForceInline
        public void called(long number, Object object, Object unused) {
            library.calls.leave();
        }
    }

    private final class BeforeClose extends Check {
        /** Whether freeing what is gone does harm. A library that checks its ids refuses that itself. */
        private boolean frees = statement.checks().isUnsafeToRepeat(method) && !checksIds();

        BeforeClose(Value handle) {
            super(handle);
        }

        @Override
        @ForceInline
        public void called(long number, Object object, Object self) {
            Handle handle = find(number, object, self);
            if (handle != null) {
                if (frees && handle.closedAncestor() != null) {
                    report(handle, object, self);
                }
                checkNotInUse(handle);
                if (!library.holds.isEmpty()) {
                    checkNotHeld(handle);
                }
            }
        }

        @DontInline
        private void checkNotHeld(Handle handle) {
            Binding.Hold hold = library.holds.get(handle.id());
            if (hold == null || hold.held() != handle || handle.references() > 1) {
                return;
            }
            if (hold.holder().isUsable()) {
                library.misuses.closingHeld(method, handle, hold.holder());
                // The holder can no longer be closed, which is the same fault.
                library.space.end(hold.holder(), false);
            }
            library.holds.remove(handle.id());
        }

        @DontInline
        private void report(Handle handle, Object object, Object self) {
            Handle closed = handle.closedAncestor();
            if (handle.isClosed() && isSure(handle, handle, object, self)) {
                // Where another close calls this one, every close would come here and take a stack.
                frees = library.misuses.closingAgain(method, handle);
            } else if (closed != handle) {
                library.misuses.used(method, handle, closed);
            }
        }
    }

    private final class End extends Check {
        End(Value handle) {
            super(handle);
        }

        @Override
        public void called(long number, Object object, Object unused) {
            Handle handle = find(number, object, null);
            if (handle != null && handle.isUsable()) {
                checkNotInUse(handle);
                handle.end(library.misuses.place(method, handle).sample());
            }
        }
    }

    private final class Depends extends Check {
        @Stable
        private final Check parent;

        /** Null unless the handle may hold its parent open. */
        @Stable
        private final Condition holds = statement.verb() == Verb.HOLDS
                ? Condition.of(statement.scope(), binding.context.internals(), true)
                : null;

        Depends(Value child, Value parent) {
            super(child);
            this.parent = new Check(
                    parent, Stream.of(binding.kinds).map(kind -> kind.name).toList());
        }

        @Override
        @ForceInline
        public void calledWithDetails(
                long number,
                Object object,
                long result,
                Object name,
                Object owner,
                long parentsNumber,
                Object parentsObject) {
            Handle handle = find(number, object, null);
            Handle other = parent.find(parentsNumber, parentsObject, null);
            if (handle == null || other == null || other == handle || !other.isUsable()) {
                return;
            }
            if (holds == null) {
                handle.dieWith(other);
            } else if (holds.isMetBy(reader.read(object))) {
                handle.dieWith(other);
                hold(other, handle);
            }
        }

        @DontInline
        private void hold(Handle held, Handle holder) {
            Binding.Hold earlier = library.holds.get(held.id());
            if (earlier == null || earlier.held() != held || !earlier.holder().isUsable()) {
                library.holds.put(held.id(), new Binding.Hold(held, holder));
            }
        }
    }
}
