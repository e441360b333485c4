import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.DefaultByteBufHolder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** An event loop allocates every buffer, and some pipelines lose them. Each gets as many as its number says. */
@SuppressWarnings("deprecation")
public class Handlers {
    private static final Semaphore HANDLED = new Semaphore(0);
    private static final List<Object> KEPT = new ArrayList<>();

    static class Looks extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ((ByteBuf) message).getByte(0);
            context.fireChannelRead(message);
            HANDLED.release();
        }
    }

    static class Reads extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf buffer = (ByteBuf) message;
            buffer.readByte(); // read
        }
    }

    static class Keeps extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            KEPT.add(message); // kept
        }
    }

    static class Wraps extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf slice = ((ByteBuf) message).slice();
            context.fireChannelRead(
                    new DefaultByteBufHolder(context.alloc().compositeBuffer().addComponent(true, slice)));
        }
    }

    static class HandsOff extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf content = ((DefaultByteBufHolder) message).content();
            CompletableFuture.runAsync(() -> {
                        content.getByte(0); // on another thread
                    })
                    .join();
        }
    }

    static class Retains extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ReferenceCountUtil.retain(message); // retained
            context.fireChannelRead(message);
        }
    }

    static class Releases extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ((ByteBuf) message).readByte();
            ((ByteBuf) message).release();
        }
    }

    static class Echoes extends SimpleChannelInboundHandler<ByteBuf> {
        Echoes() {
            super(false);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf message) {
            context.writeAndFlush(message);
        }
    }

    static class Swallows extends ChannelOutboundHandlerAdapter {
        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            promise.setSuccess(); // swallowed
        }
    }

    public static void main(String[] args) throws Exception {
        EventLoopGroup loop = new io.netty.channel.nio.NioEventLoopGroup(1);
        serve(loop, 11, () -> List.of(new Reads()));
        serve(loop, 13, () -> List.of(new Keeps()));
        serve(loop, 17, () -> List.of(new Wraps(), new HandsOff()));
        serve(loop, 19, () -> List.of(new Retains(), new Releases()));
        serve(loop, 23, () -> List.of(new Swallows(), new Echoes()));
        serve(loop, 29, () -> List.of(new Releases()));
        serve(loop, 31, () -> List.of(new Echoes()));
        serve(loop, 37, List::of);
        loop.shutdownGracefully(0, 1, java.util.concurrent.TimeUnit.MINUTES).sync();
    }

    private static void serve(EventLoopGroup loop, int messages, Supplier<List<ChannelHandler>> handlers)
            throws Exception {
        Channel server = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(new Looks())
                                .addLast(handlers.get().toArray(ChannelHandler[]::new));
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        try (Socket client =
                new Socket(InetAddress.getLoopbackAddress(), ((InetSocketAddress) server.localAddress()).getPort())) {
            client.setTcpNoDelay(true);
            for (int i = 0; i < messages; i++) {
                client.getOutputStream().write(i);
                HANDLED.acquire();
            }
        }
    }
}
