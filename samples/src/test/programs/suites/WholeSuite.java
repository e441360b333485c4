import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests that have no annotation, as an IDE would, and prints each failure's first line and its own frame. */
public class WholeSuite {
    static native void fill(byte[] array, int count);

    static long space() {
        return H5.H5Screate(HDF5Constants.H5S_SCALAR);
    }

    static class Cases {
        static final List<Long> CLOSED_AT_THE_END = new ArrayList<>();

        @BeforeAll
        static void leaksAFixture() {
            H5.H5Pcreate(HDF5Constants.H5P_FILE_ACCESS);
        }

        @AfterAll
        static void closeAll() {
            CLOSED_AT_THE_END.forEach(H5::H5Sclose);
        }

        @Test
        void tidy() {
            H5.H5Sclose(space());
            fill(new byte[8], 8);
        }

        @Test
        void leavesItToTheClass() {
            CLOSED_AT_THE_END.add(space());
        }

        @Test
        void leaksOnAWorker() {
            CompletableFuture.supplyAsync(WholeSuite::space).join();
        }

        @Test
        void overruns() {
            fill(new byte[8], 9);
        }

        @Test
        void usesAfterClose() {
            long space = space();
            H5.H5Sclose(space);
            org.junit.jupiter.api.Assertions.assertThrows(HDF5Exception.class, () -> H5.H5Sget_select_npoints(space));
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("WholeSuite");
        TestExecutionListener printer = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                result.getThrowable()
                        .ifPresent(failure -> System.out.println("failed " + test.getDisplayName() + ": "
                                + failure.getMessage()
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                        .replaceAll(" +", " ") + " in " + failure.getStackTrace()[0].getMethodName()));
            }
        };
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(Cases.class))
                                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
                                .build(),
                        printer);
    }
}
