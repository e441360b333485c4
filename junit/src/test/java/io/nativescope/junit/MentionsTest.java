package io.nativescope.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MentionsTest {
    @Retention(RetentionPolicy.RUNTIME)
    @NoNativeLeaks
    @interface Checked {}

    @Checked
    interface Contract {}

    static class Base implements Contract {}

    static class Heir extends Base {
        static final long WIDE_CONSTANT = 1L << 40;
    }

    static class OnAMethod {
        @NoNativeLeaks
        void test() {}
    }

    @ExtendWith(NativeLeaksExtension.class)
    static class Extended {}

    @MisusesOnPurpose
    static class Bystander {
        Base field;
    }

    @ParameterizedTest
    @ValueSource(classes = {Contract.class, Heir.class, OnAMethod.class, Extended.class})
    void aClassAsksByItselfOrThroughItsSupertypesAndAnnotations(Class<?> type) {
        assertThat(new Mentions().areIn(type.getName())).isTrue();
    }

    @Test
    void neitherTheMarkNorAFieldsTypeNorAMissingClassAsks() {
        assertThat(new Mentions().areIn(Bystander.class.getName())).isFalse();
        assertThat(new Mentions().areIn("no.such.Type")).isFalse();
    }

    @Test
    void theFoldersOfTheClassPathAreSearched() {
        assertThat(new Mentions().areInFolders()).isTrue();
    }
}
