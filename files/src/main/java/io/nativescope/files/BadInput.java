package io.nativescope.files;

/** Something that the user can mend. Its message names the file or the process, and the cause. */
public final class BadInput extends Exception {
    private static final long serialVersionUID = 1;

    public BadInput(Object message) {
        super(message.toString());
    }
}
