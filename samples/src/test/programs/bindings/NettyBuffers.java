import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Uses the buffers of each of Netty's allocators correctly and, with an argument, wrongly too. */
@SuppressWarnings("deprecation")
public class NettyBuffers {
    private static final ByteBuf CONSTANT = Unpooled.unreleasableBuffer(Unpooled.directBuffer(8));
    private static final List<ByteBuf> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        // The default is the pooled one in 4.1, and the adaptive one in 4.2.
        for (ByteBufAllocator allocator : List.of(
                ByteBufAllocator.DEFAULT, new PooledByteBufAllocator(true), new UnpooledByteBufAllocator(true))) {
            for (int i = 0; i < 100; i++) {
                use(allocator);
            }
            for (int i = 0; args.length > 0 && i < 100; i++) {
                allocator.directBuffer(200_000).writeZero(200_000); // dropped
                KEPT.add(allocator.directBuffer(1000)); // kept
                ByteBuf frame = allocator.directBuffer(500).writeZero(500); // sliced
                frame.readRetainedSlice(10);
                frame.release();
            }
        }
        echo();
        System.gc();
    }

    private static void use(ByteBufAllocator allocator) {
        ByteBuf grown = allocator.directBuffer(16).writeZero(100_000).retain();
        ByteBuf slice = grown.readRetainedSlice(100);
        CompositeByteBuf both = allocator
                .compositeBuffer()
                .addComponents(true, slice, grown.copy(), allocator.heapBuffer().writeLong(1));
        both.consolidate().retainedDuplicate().release();
        both.release();
        grown.release(2);
        ByteBufUtil.writeUtf8(allocator, CONSTANT.toString(StandardCharsets.UTF_8))
                .release();
        allocator.directBuffer(20 << 20).release();
        Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(10));
        Unpooled.copiedBuffer("left to the collector", StandardCharsets.UTF_8);
    }

    private static void echo() throws Exception {
        EventLoopGroup loops = new io.netty.channel.nio.NioEventLoopGroup(1);
        CountDownLatch echoed = new CountDownLatch(100 * 1000);
        Channel server = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object message) {
                        context.writeAndFlush(message);
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        Channel client = new Bootstrap()
                .group(loops)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object message) {
                        for (ByteBuf bytes = (ByteBuf) message; bytes.isReadable(); bytes.readByte()) {
                            echoed.countDown();
                        }
                        ((ByteBuf) message).release();
                    }
                })
                .connect(server.localAddress())
                .sync()
                .channel();
        for (int i = 0; i < 100; i++) {
            client.writeAndFlush(Unpooled.wrappedBuffer(new byte[1000]));
        }
        echoed.await();
        loops.shutdownGracefully(0, 1, TimeUnit.MINUTES).sync();
    }
}
