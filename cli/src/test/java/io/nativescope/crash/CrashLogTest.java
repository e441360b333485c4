package io.nativescope.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CrashLogTest {
    private static final String LOG = """
            #
            # A fatal error has been detected by the Java Runtime Environment:
            #
            #  SIGBUS (0x7) at pc=0x00007f3a, pid=4711, tid=4712
            #
            # Problematic frame:
            # C  [librocksdbjni123456789.so+0x2b1a]  rocksdb::DBIter::SeekToLast()+0x1a

            Current thread (0x00007f3b):  JavaThread "pool "1"" daemon [_thread_in_native, id=4712, stack(0x1,0x2)]

            Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
            C  [librocksdbjni123456789.so+0x2b1a]  rocksdb::DBIter::SeekToLast()+0x1a
            C  [libstripped.so+0x10]
            V  [libjvm.so+0x8a]  JavaCalls::call_helper(JavaValue*)+0x2b  (javaCalls.cpp:415)

            Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)
            J 512  org.rocksdb.RocksIterator.seekToLast0Jni(J)V (0 bytes) @ 0x00007f1 [0x00007f0+0x000b]
            J 511% c2 app.Scan.run([Ljava/lang/String;)V app@1.0 (60 bytes) @ 0x00007f2 [0x00007f0+0x000c]
            j  app.Scan$$Lambda$1+0x000000080.run()V+4
            j  java.lang.Thread.run()V+11 java.base@17.0.15
            v  ~StubRoutines::call_stub

            java_class_path (initial): app.jar
            """;

    @Test
    void readsCompiledAndInterpretedFramesWhateverTheLineEnds() {
        CrashLog log = CrashLog.parse(LOG).orElseThrow();

        assertThat(List.of(log.pid(), log.signal(), log.thread())).containsExactly(4711L, "SIGBUS", "pool \"1\"");
        assertThat(log.nativeStack().lines())
                .containsExactly(
                        "librocksdbjni123456789.so\trocksdb::DBIter::SeekToLast()\t11034",
                        "libstripped.so\t\t16",
                        "libjvm.so\tJavaCalls::call_helper(JavaValue*)\t138");
        assertThat(log.javaStack())
                .extracting(call -> call.frame().function() + ' ' + call.index())
                .containsExactly("RocksIterator.seekToLast0Jni -1", "Scan.run -1", "Thread.run 11");
        assertThat(CrashLog.parse(LOG.replace("\n", " \r\n"))).contains(log);
    }

    @Test
    void aLogThatIsCutOrDamagedAnywhereYieldsNoMoreThanTheWholeOne() {
        Random random = new Random(19);
        for (int i = 0; i < 2000; i++) {
            StringBuilder text = new StringBuilder(LOG.substring(0, 1 + random.nextInt(LOG.length())));
            text.setCharAt(random.nextInt(text.length()), "\n(9x.[ ".charAt(random.nextInt(7)));
            assertThat(CrashLog.parse(text.toString())
                            .map(log -> log.javaStack().size())
                            .orElse(0))
                    .isLessThanOrEqualTo(4);
        }
        assertThat(CrashLog.parse("# a comment\nhello")).isEmpty();
    }
}
