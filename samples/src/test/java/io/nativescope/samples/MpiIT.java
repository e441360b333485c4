package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static io.nativescope.samples.Program.mpirun;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MpiIT extends EndToEnd {
    private static final Program SCENES = Program.of("mpi/Scenes", OPEN_MPI);
    private static final Program COLLECTED = Program.of("mpi/CollectedBuffer", OPEN_MPI);

    @BeforeEach
    void onTwoRanks() {
        recorder.launcher(mpirun(2));
    }

    @OnEachJdk
    void theRecordingOfACrashNamesThePostWhoseBufferWasCollected() {
        // As in `run`, so that the write faults and does not corrupt malloc, which can hang the crash handler.
        recorder.launcher(Stream.concat(Stream.of("env", "MALLOC_MMAP_THRESHOLD_=131072"), mpirun(2).stream())
                .toList());
        Child child = recorder.options("mode=production").start(COLLECTED);
        child.finish();

        assertThat(recorder.report(COLLECTED, child).warnings())
                .contains("mpi-buffer-collected mpi.request 9 at dropped");
    }

    @OnEachJdk
    void keepingBuffersPreventsTheCrashAndStillReports() {
        Outcome outcome = recorder.options("mpi-keep-buffers=true").run(COLLECTED);

        assertThat(outcome.child().out().lines()).containsExactly("finished", "finished");
        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "mpi-buffer-collected mpi.request 9 at dropped", "mpi-request-leak mpi.request 9 at dropped");
    }

    @Test
    void buffersFromArenasHideNoOtherRequest() {
        Outcome outcome =
                recorder.on(Jdk.newest()).launcher(List.of()).run(Program.of("jdk25/ArenaMessages", OPEN_MPI));

        assertThat(outcome.warnings()).containsExactly("mpi-request-leak mpi.request 23 at forgotten");
        assertThat(outcome.watched()).contains("MPI watched");
    }

    @Test
    void runMergesTheRanksOfAForgottenWait() {
        List<String> job = new ArrayList<>(mpirun(3));
        job.addAll(Program.of("mpi/ForgottenWait", OPEN_MPI).command(Jdk.CURRENT, List.of()));
        Child child = recorder.start(recorder.nativescope(List.of("run", "--mode", "production", "--"), job));

        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out()).contains("303 MPI requests were never completed", "on ranks 0-2", "1 warning");
    }

    @Test
    void aCommunicatorForEachStepLeaksOnlyOnTheRanksThatGetOne() {
        Outcome outcome = recorder.run(Program.of("mpi/CommEachStep", OPEN_MPI));

        assertThat(outcome.warnings()).containsExactly("handle-leak mpi.comm 37 at leak");
        assertThat(outcome.finding().get("ranks")).hasToString("[0]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CollectedBuffer", "ForgottenWait", "CommEachStep"})
    void theFixesAreClean(String sample) {
        assertThat(recorder.run(Program.of("mpi/" + sample, OPEN_MPI), "fixed").warnings())
                .isEmpty();
    }

    @OnEachJdk
    void everyFormOfCompletionIsUnderstood() {
        assertThat(recorder.run(
                                SCENES,
                                "everyFormOfCompletion",
                                "persistentLoop",
                                "keptByTheLibrary",
                                "buffersThatDieInTime")
                        .warnings())
                .isEmpty();
    }

    @Test
    void everyMethodThatReturnsARequestIsFollowed() throws IOException {
        Outcome outcome = recorder.enabling("MpiRequest").run(SCENES, "everyPost");
        List<RecordedEvent> requests = outcome.events("nativescope.MpiRequest");

        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.child().out()).contains("posted " + requests.size() / 2);
        assertThat(requests.stream().map(event -> event.getString("operation"))).containsAll(requestReturningMethods());
        assertThat(requests)
                .filteredOn(event -> event.getString("operation").equals("iSend") && event.getInt("tag") == 9)
                .extracting(
                        event -> event.getString("communicator"),
                        event -> event.getInt("peer"),
                        event -> event.getLong("bytes"))
                .containsExactlyInAnyOrder(tuple("COMM_WORLD", 0, 1L), tuple("COMM_WORLD", 1, 1L));
    }

    @Test
    void racesRespectSlicesAndStridesAndOtherObjectsAreHandles() {
        assertThat(recorder.run(SCENES, "races", "handles").warnings())
                .containsExactlyInAnyOrder(
                        "mpi-buffer-race mpi.request 2 at overlap",
                        "mpi-buffer-race mpi.request 2 at changed",
                        "handle-leak mpi.group 2 at group",
                        "handle-leak mpi.datatype 2 at datatype",
                        "handle-leak mpi.info 2 at info",
                        "handle-leak mpi.op 2 at op",
                        "handle-leak mpi.comm 2 at comm");
    }

    @Test
    void aWindowAGatherAndAFreedSendNeedTheirBuffers() {
        assertThat(recorder.options("mpi-keep-buffers=true")
                        .run(SCENES, "buffersThatNothingKeeps")
                        .warnings())
                .containsExactlyInAnyOrder(
                        "mpi-buffer-collected mpi.window 2 at window",
                        "mpi-buffer-collected mpi.request 2 at both",
                        "mpi-buffer-collected mpi.request 2 at freed");
    }

    @Test
    void theHistoricFormOfTheCrashIsCaught() {
        assertThat(recorder.options("mpi-keep-buffers=true")
                        .run(SCENES, "historicLoop")
                        .warnings())
                .containsExactly("mpi-buffer-collected mpi.request 6 at persistent");
    }

    @Test
    void aHungJobThatWasKilledTellsWhoWaitedForWhom() throws InterruptedException {
        Child child = recorder.options("mode=production").start(SCENES, "hang").await("waiting\nwaiting");

        Thread.sleep(14_000);
        child.close();
        Outcome outcome = recorder.report(SCENES, child);

        assertThat(outcome.warnings()).containsExactly("mpi-request-stalled mpi.request 2 at stalled");
        assertThat(outcome.text())
                .contains(
                        "rank 0 waited for iRecv with rank 1, tag 41, on COMM_WORLD since 20",
                        "rank 1 waited for iRecv with rank 0, tag 40");
    }

    @Test
    void mpjExpressRunsUnharmedAndUnwatched() {
        Outcome outcome = recorder.launcher(List.of()).run(Program.of("mpi/Mpj", MPJ_EXPRESS));

        assertThat(outcome.child().out()).contains("received 77");
        assertThat(outcome.watched()).contains("MPI not-watched");
        assertThat(outcome.faults()).isEmpty();
    }

    private static Set<String> requestReturningMethods() throws IOException {
        Path jar = OPEN_MPI.installedJars().get(0);
        Set<String> names = new TreeSet<>();
        try (JarFile entries = new JarFile(jar.toFile());
                URLClassLoader loader =
                        new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            for (JarEntry entry : Collections.list(entries.entries())) {
                if (entry.getName().endsWith(".class")) {
                    Stream.of(Class.forName(
                                            entry.getName()
                                                    .replace(".class", "")
                                                    .replace('/', '.'),
                                            false,
                                            loader)
                                    .getMethods())
                            .filter(method -> method.getReturnType().getName().matches("mpi\\.(Pr|R)equest"))
                            .forEach(method -> names.add(method.getName().replace("getRequest", "iDup")));
                }
            }
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
        assertThat(names).hasSizeGreaterThan(40);
        return names;
    }
}
