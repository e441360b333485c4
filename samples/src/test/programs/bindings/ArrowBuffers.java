import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Uses Arrow's buffers correctly and, with an argument, wrongly too. */
public class ArrowBuffers {
    public static void main(String[] args) {
        BufferAllocator root = new RootAllocator();
        try (BufferAllocator child = root.newChildAllocator("child", 0, Long.MAX_VALUE)) {
            for (int i = 0; i < 100; i++) {
                try (ArrowBuf buffer = child.buffer(1024)) {
                    buffer.slice(0, 8).setLong(0, i);
                    buffer.getReferenceManager().retain(buffer, root).close();
                    buffer.getReferenceManager()
                            .transferOwnership(buffer, root)
                            .getTransferredBuffer()
                            .close();
                }
                child.buffer(0);
                child.buffer(20 << 20).close();
            }
        }
        for (int i = 0; args.length > 0 && i < 50; i++) {
            root.buffer(1 << 20).setLong(0, i); // dropped
            try (ArrowBuf buffer = root.buffer(1024)) { // retained
                buffer.getReferenceManager().retain(); // retain
            }
        }
    }
}
