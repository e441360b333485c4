package io.nativescope.binding;

/** A probe's {@code unless=}: a method of the handle, and the answer by which it tells that it needs no closing. */
record Exemption(String method, Object answer) {
    /** The text is a method's name, perhaps with {@code ==0}. */
    Exemption(String text) {
        this(text.replace("==0", ""), text.endsWith("==0") ? (Object) 0L : Boolean.TRUE);
    }

    boolean covers(Object handle) {
        try {
            Object result = handle.getClass().getMethod(method).invoke(handle);
            return answer.equals(result instanceof Number number ? (Object) number.longValue() : result);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
