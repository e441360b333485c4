package io.nativescope.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Fails a test that leaves a native handle open, overruns an array in JNI, or uses a handle after its close.
 *
 * <p>What {@code @AfterEach}, {@code @AfterAll}, {@code @AutoClose} or another extension closes is no leak. A fixture that they
 * do not close fails its class. A call on a closed handle, which could crash the JVM, throws an {@link IllegalStateException}.
 *
 * @see MisusesOnPurpose
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(NativeLeaksExtension.class)
public @interface NoNativeLeaks {
    /**
     * Names files of findings to accept, beside those in the configuration parameter {@code nativescope.suppressions}.
     *
     * @return paths from the working folder
     */
    String[] suppressions() default {};
}
