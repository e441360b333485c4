import io.netty.buffer.ByteBuf;
import io.netty.buffer.PoolArenaMetric;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes random calls on Netty's buffers, and checks now and then that the ledger agrees with the allocators' metrics. */
public class RandomNetty {
    private static final int SIZE = 64;

    /** It has no caches, whose buffers its metrics take for active. */
    private static final PooledByteBufAllocator POOLED = new PooledByteBufAllocator(true, 0, 1, 8192, 9, 0, 0, false);

    private static final UnpooledByteBufAllocator UNPOOLED = new UnpooledByteBufAllocator(true);

    /** One for each reference that the program has. */
    private static final List<ByteBuf> HELD = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Random random = new Random(Long.parseLong(args[0]));
        for (int round = 0; round < 6; round++) {
            for (int step = 0; step < 1000; step++) {
                step(random);
            }
            long pooled = POOLED.metric().directArenas().stream()
                    .mapToLong(PoolArenaMetric::numActiveAllocations)
                    .sum();
            Counts.compare(
                    "netty.", Map.of("netty.buffer", pooled + UNPOOLED.metric().usedDirectMemory() / SIZE));
        }
    }

    private static void step(Random random) {
        if (HELD.size() < 2) {
            HELD.add(POOLED.directBuffer(SIZE).writeZero(SIZE));
            return;
        }
        ByteBuf some = HELD.get(random.nextInt(HELD.size()));
        switch (random.nextInt(16)) {
            case 0 -> HELD.add(POOLED.directBuffer(SIZE).writeZero(1 + random.nextInt(100_000)));
            case 1 -> HELD.add(UNPOOLED.directBuffer(SIZE, SIZE).writeZero(SIZE));
            case 2 -> HELD.add(POOLED.directBuffer(SIZE).writeBytes(some, 0, 1));
            case 3 -> HELD.add(some.retain());
            case 4 -> HELD.add(some.retainedSlice(0, 1));
            case 5 -> HELD.add(some.retainedDuplicate());
            case 6 -> HELD.add(take(random).asReadOnly());
            case 7 -> HELD.add(POOLED.compositeDirectBuffer().addComponents(true, take(random), take(random)));
            case 8 ->
                HELD.add(POOLED.compositeDirectBuffer()
                        .addComponents(true, some.retainedSlice(0, 1), some.retainedSlice(0, 1))
                        .consolidate());
            default -> take(random).release();
        }
    }

    private static ByteBuf take(Random random) {
        return HELD.remove(random.nextInt(HELD.size()));
    }
}
