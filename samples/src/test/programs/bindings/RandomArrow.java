import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.AllocationManager;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Makes random calls on Arrow's buffers, on imported ones, and on those of an AllocationManager of its own. It checks now and then
 * that the ledger agrees with the allocators.
 */
public class RandomArrow {
    private static final long SIZE = 1024;

    private static final class OwnManager extends AllocationManager {
        private final long address = MemoryUtil.allocateMemory(SIZE);

        OwnManager(BufferAllocator allocator) {
            super(allocator);
        }

        @Override
        public long getSize() {
            return SIZE;
        }

        @Override
        protected long memoryAddress() {
            return address;
        }

        @Override
        protected void release0() {
            MemoryUtil.freeMemory(address);
        }
    }

    private static final class OwnFactory implements AllocationManager.Factory {
        @Override
        public AllocationManager create(BufferAllocator allocator, long size) {
            return new OwnManager(allocator);
        }

        @Override
        public ArrowBuf empty() {
            return new ArrowBuf(ReferenceManager.NO_OP, null, 0, 0);
        }
    }

    private static final class Imported extends ForeignAllocation {
        Imported() {
            super(SIZE, MemoryUtil.allocateMemory(SIZE));
        }

        @Override
        protected void release0() {
            MemoryUtil.freeMemory(memoryAddress());
        }
    }

    private final BufferAllocator root;
    private final List<BufferAllocator> allocators;

    /** One for each reference that the program has. */
    private final List<ArrowBuf> held = new ArrayList<>();

    RandomArrow(BufferAllocator root) {
        this.root = root;
        allocators = List.of(
                root, root.newChildAllocator("a", 0, Long.MAX_VALUE), root.newChildAllocator("b", 0, Long.MAX_VALUE));
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(Long.parseLong(args[0]));
        RandomArrow usual = new RandomArrow(new RootAllocator());
        RandomArrow own = new RandomArrow(new RootAllocator(RootAllocator.configBuilder()
                .allocationManagerFactory(new OwnFactory())
                .build()));
        for (int round = 0; round < 6; round++) {
            for (int step = 0; step < 1000; step++) {
                (random.nextBoolean() ? usual : own).step(random);
            }
            long bytes = usual.root.getAllocatedMemory() + own.root.getAllocatedMemory();
            Counts.compare("arrow.", Map.of("arrow.buffer", bytes / SIZE));
        }
    }

    private void step(Random random) {
        BufferAllocator allocator = allocators.get(random.nextInt(allocators.size()));
        ArrowBuf some = held.isEmpty() ? null : held.get(random.nextInt(held.size()));
        switch (some == null ? 0 : random.nextInt(9)) {
            case 0 -> held.add(allocator.buffer(SIZE));
            case 1 -> held.add(allocator.wrapForeignAllocation(new Imported()));
            case 2 -> held.add(some.getReferenceManager().retain(some, allocator));
            case 3 ->
                held.add(some.getReferenceManager()
                        .transferOwnership(some, allocator)
                        .getTransferredBuffer());
            case 4 -> {
                some.getReferenceManager().retain();
                held.add(some.slice(0, 1));
            }
            default -> held.remove(random.nextInt(held.size())).close();
        }
    }
}
