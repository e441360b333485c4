package io.nativescope.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a test that makes a wrong call on purpose, as to see how a library answers it. The call reaches the library, and does not
 * fail the test. The mark does not switch the check on.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface MisusesOnPurpose {
    /**
     * Says what to accept. With no line that is every wrong call, and no leak.
     *
     * @return lines as in a file of suppressions, such as {@code use-after-close} or {@code handle-leak zip.deflater}
     */
    String[] value() default {};
}
