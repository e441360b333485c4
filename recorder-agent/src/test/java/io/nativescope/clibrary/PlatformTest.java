package io.nativescope.clibrary;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, /usr/lib64/libc-2.28.so, linux-x86_64-glibc, false",
        "Linux, aarch64, /lib/ld-musl-aarch64.so.1, linux-aarch64-musl, false",
        "Windows 11, amd64, '', windows-x86_64, false",
        "Mac OS X, aarch64, '', macos-aarch64, true",
        "Mac OS X, x86_64, '', macos-x86_64, true"
    })
    void namesTheFolderOfItsLibrary(String system, String processor, String maps, String folder, boolean untried) {
        Platform platform = Platform.of(system, processor, maps + "\n");

        assertThat(platform).hasToString(folder);
        assertThat(platform.isUntried()).isEqualTo(untried);
    }
}
