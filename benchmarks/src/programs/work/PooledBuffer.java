import io.netty.buffer.PooledByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocalThread;

/** Takes, writes and releases a pooled buffer, on the sort of thread that an event loop has. */
public class PooledBuffer {
    public static void main(String[] args) {
        new FastThreadLocalThread(() -> {
                    try {
                        Loop.measure(() -> PooledByteBufAllocator.DEFAULT
                                .directBuffer(256)
                                .writeLong(1)
                                .release());
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                })
                .start();
    }
}
