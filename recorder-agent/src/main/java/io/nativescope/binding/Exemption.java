package io.nativescope.binding;

/** A probe's {@code unless=}: a method of the handle that tells when it needs no closing. */
final class Exemption {
    private final String method;
    private final Object answer;

    /** The text is a method's name, perhaps with {@code ==0}. */
    Exemption(String text) {
        method = text.replace("==0", "");
        answer = method.equals(text) ? Boolean.TRUE : (Object) 0L;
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
