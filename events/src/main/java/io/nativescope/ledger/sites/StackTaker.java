package io.nativescope.ledger.sites;

/** Takes stacks without calling a throwable's constructor, where JFR would count each as an exception of the application's. */
final class StackTaker extends Throwable implements Cloneable {
    private static final long serialVersionUID = 1;

    private boolean isCopy;

    /** Returns a throwable with the current thread's stack. */
    Throwable take() {
        try {
            StackTaker copy = (StackTaker) super.clone();
            copy.isCopy = true;
            return copy.fillInStackTrace();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** The original has no stack, which would keep the classes on it alive. */
    @Override
    public Throwable fillInStackTrace() {
        return isCopy ? super.fillInStackTrace() : this;
    }
}
