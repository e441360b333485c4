import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;

/** Uses arenas correctly and, with an argument, wrongly too. */
public class Arenas {
    private static final Arena FOR_EVER = Arena.ofAuto();

    public static void main(String[] args) {
        for (int i = 0; i < 6000; i++) {
            try (Arena arena = Arena.ofConfined()) {
                arena.allocate(16);
            }
            Arena.ofAuto().allocateFrom("dropped at once");
        }
        Arena.ofShared().close();
        closeWithACleanUpThatThrows();
        FOR_EVER.allocate(1024);
        Arena.global().allocate(1024);
        batch();
        for (int i = 0; args.length > 0 && i < 307; i++) {
            Arena.ofShared().allocate(8); // dropped
            FOR_EVER.allocate(1024); // piled
        }
        if (args.length > 0) {
            Arena confined = Arena.ofConfined(); // wrong thread
            CompletableFuture.runAsync(confined::close, task -> new Thread(task).start())
                    .exceptionally(refused -> null)
                    .join();
        }
    }

    @SuppressWarnings("restricted")
    private static void closeWithACleanUpThatThrows() {
        try (Arena arena = Arena.ofConfined()) {
            java.lang.foreign.MemorySegment.NULL.reinterpret(arena, segment -> {
                throw new UnsupportedOperationException();
            });
        } catch (UnsupportedOperationException expected) {
            // The arena is closed all the same.
        }
    }

    private static void batch() {
        Arena arena = Arena.ofAuto();
        for (int i = 0; i < 2000; i++) {
            arena.allocate(8);
        }
    }
}
