import io.nativescope.junit.NoNativeLeaks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests whose handles are closed by stores and by other extensions. Only those named for a leak have one. */
@SuppressWarnings("deprecation")
public class Closers {
    private static final ExtensionContext.Namespace BAGS = ExtensionContext.Namespace.create(Closers.class);

    static class Bag implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        private final List<Deflater> held = new ArrayList<>();

        void fill() {
            held.add(new Deflater());
        }

        @Override
        public void close() {
            held.forEach(Deflater::end);
            held.clear();
        }
    }

    static class OfTest extends Bag {}

    static class OfClass extends Bag {}

    static class OfRun extends Bag {}

    /** It is the outer extension. It fills a bag in each store, and lends them to tests. */
    static class Stores implements BeforeEachCallback, ParameterResolver {
        @Override
        public void beforeEach(ExtensionContext test) {
            Map.of(OfTest.class, test, OfClass.class, test.getParent().orElseThrow(), OfRun.class, test.getRoot())
                    .forEach((type, context) ->
                            context.getStore(BAGS).getOrComputeIfAbsent(type).fill());
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
            return Bag.class.isAssignableFrom(parameter.getParameter().getType());
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
            return test.getStore(BAGS).get(parameter.getParameter().getType());
        }
    }

    static class Sweeper implements AfterEachCallback {
        static final Bag BAG = new Bag();

        @Override
        public void afterEach(ExtensionContext test) {
            BAG.close();
        }
    }

    @ExtendWith({Stores.class, Sweeper.class})
    @NoNativeLeaks
    static class InStores {
        @Test
        void leavesItToTheOuterExtension() {
            Sweeper.BAG.fill();
        }

        @Test
        void leavesItToItsStore(OfTest bag) {
            bag.fill();
        }

        @Test
        void leavesItToTheClassStore(OfClass bag) {
            bag.fill();
        }

        @Test
        void leavesItToTheRootStore(OfRun bag) {
            bag.fill();
        }

        @Test
        void leaksBesideItsStore(OfTest bag) {
            bag.fill();
            new Deflater().reset();
        }
    }

    @ExtendWith(Stores.class)
    @NoNativeLeaks
    static class LeaksBesideTheClassStore {
        @Test
        void fills(OfClass bag) {
            bag.fill();
            new Deflater().reset();
        }
    }

    @ExtendWith(Stores.class)
    static class OnMethods {
        @Test
        @NoNativeLeaks
        void leavesItToItsStore(OfTest bag) {
            bag.fill();
        }

        @Test
        @NoNativeLeaks
        void leavesItToTheClassStore(OfClass bag) {
            bag.fill();
        }

        @Test
        @NoNativeLeaks
        void leaksAlone() {
            new Deflater().reset();
        }
    }

    static class Server implements AfterAllCallback {
        final Bag connections = new Bag();

        @Override
        public void afterAll(ExtensionContext context) {
            connections.close();
        }
    }

    @NoNativeLeaks
    static class InFields {
        @RegisterExtension
        static final Server SERVER = new Server();

        static final Bag POOL = new Bag();

        @AfterAll
        static void closePool() {
            POOL.close();
        }

        @Test
        void leavesItToTheRegisteredExtension() {
            SERVER.connections.fill();
        }

        @Test
        void leavesItInsideAFixture() {
            POOL.fill();
        }

        @Test
        void leaksBesideFixtures() {
            new Deflater().reset();
        }
    }

    public static void main(String[] args) {
        Launch.run(
                Map.of("junit.jupiter.extensions.autodetection.enabled", args[0]),
                "Closers$InStores",
                "Closers$LeaksBesideTheClassStore",
                "Closers$OnMethods",
                "Closers$InFields");
    }
}
