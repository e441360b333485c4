import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.Deflater;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Tests of three frameworks, which leak through one helper on a worker thread. With an argument, one more does. */
public class Frameworks {
    static final ExecutorService WORKER = Executors.newSingleThreadExecutor();
    static final List<Deflater> KEPT = new CopyOnWriteArrayList<>();
    static boolean oneMore;

    static void work(boolean leak) throws Exception {
        WORKER.submit(() -> {
                    Deflater deflater = new Deflater(); // helper
                    KEPT.add(deflater);
                    if (!leak) {
                        deflater.end();
                    }
                })
                .get();
    }

    public static class Four {
        @org.junit.Test
        public void leaks() throws Exception {
            work(true);
        }

        @org.junit.Test
        public void tidy() throws Exception {
            work(oneMore);
        }
    }

    public static class Ng {
        @org.testng.annotations.Test
        public void leaks() throws Exception {
            work(true);
        }

        @org.testng.annotations.Test
        public void tidy() throws Exception {
            work(false);
        }
    }

    static class Jupiter {
        @org.junit.jupiter.api.Test
        void leaks() throws Exception {
            work(true);
        }

        @org.junit.jupiter.api.Test
        void tidy() throws Exception {
            work(false);
        }
    }

    @Execution(ExecutionMode.CONCURRENT)
    static class Parallel {
        static final CyclicBarrier BOTH = new CyclicBarrier(2);

        @org.junit.jupiter.api.Test
        void one() throws Exception {
            BOTH.await();
            work(true);
            BOTH.await();
        }

        @org.junit.jupiter.api.Test
        void other() throws Exception {
            BOTH.await();
            BOTH.await();
        }
    }

    public static void main(String[] args) {
        oneMore = args.length > 0;
        org.junit.runner.JUnitCore.runClasses(Four.class);
        org.testng.TestNG ng = new org.testng.TestNG(false);
        ng.setTestClasses(new Class<?>[] {Ng.class});
        ng.run();
        for (Class<?> type : List.of(Jupiter.class, Parallel.class)) {
            LauncherFactory.create()
                    .execute(LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(type))
                            .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                            .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                            .configurationParameter("junit.jupiter.execution.parallel.config.fixed.parallelism", "3")
                            .build());
        }
        WORKER.shutdown();
    }
}
