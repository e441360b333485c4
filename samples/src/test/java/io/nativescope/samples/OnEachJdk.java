package io.nativescope.samples;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Runs a test once on each installed JDK. The class's {@link Recorder} starts its children on that JDK. */
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(OnEachJdk.Jdks.class)
@interface OnEachJdk {
    final class Jdks implements TestTemplateInvocationContextProvider {
        @Override
        public boolean supportsTestTemplate(ExtensionContext context) {
            return true;
        }

        @Override
        public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
            return Jdk.installed().stream().map(jdk -> new TestTemplateInvocationContext() {
                @Override
                public String getDisplayName(int index) {
                    return jdk.toString();
                }

                @Override
                public List<Extension> getAdditionalExtensions() {
                    return List.of(
                            (BeforeEachCallback) test -> ((EndToEnd) test.getRequiredTestInstance()).recorder.on(jdk));
                }
            });
        }
    }
}
