import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Makes constants behind each sort of wrapper, and leaks one buffer of each allocator beside them. */
@SuppressWarnings("deprecation")
public class NettyConstants {
    private static final List<ByteBuf> KEPT = new ArrayList<>();

    public static void main(String[] args) {
        List<UnaryOperator<ByteBuf>> views = List.of(
                buffer -> buffer,
                ByteBuf::asReadOnly,
                buffer -> buffer.slice(1, 4).duplicate().asReadOnly(),
                buffer -> buffer.order(ByteOrder.LITTLE_ENDIAN),
                buffer -> {
                    ByteBuf slice = buffer.retainedSlice(1, 4);
                    buffer.release();
                    return slice;
                },
                buffer -> buffer.alloc().compositeBuffer().addComponents(true, buffer, buffer.copy()),
                buffer -> Unpooled.wrappedUnmodifiableBuffer(buffer, buffer.copy()));
        for (ByteBufAllocator allocator : List.of(
                ByteBufAllocator.DEFAULT, new PooledByteBufAllocator(true), new UnpooledByteBufAllocator(true))) {
            for (UnaryOperator<ByteBuf> view : views) {
                ByteBuf constant = Unpooled.unreleasableBuffer(
                        view.apply(allocator.directBuffer(8).writeLong(1)));
                constant.duplicate().release();
                KEPT.add(constant);
            }
            KEPT.add(allocator.directBuffer(8).asReadOnly()); // leak
        }
    }
}
