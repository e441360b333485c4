import io.grpc.netty.shaded.io.netty.buffer.ByteBufAllocator;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import io.grpc.netty.shaded.io.netty.util.ReferenceCountUtil;

/** Uses gRPC's copy of Netty and of tcnative correctly and, with an argument, wrongly too. */
public class ShadedNetty {
    public static void main(String[] args) throws Exception {
        ByteBufAllocator allocator = ByteBufAllocator.DEFAULT;
        SslContextBuilder counted = SslContextBuilder.forClient().sslProvider(SslProvider.OPENSSL_REFCNT);
        SslContextBuilder.forClient().sslProvider(SslProvider.OPENSSL).build().newEngine(allocator);
        SslContext context = counted.build();
        ReferenceCountUtil.release(context.newEngine(allocator));
        ReferenceCountUtil.release(context);
        allocator.buffer().release();
        if (args.length > 0) {
            SslContext left = counted.build(); // context
            for (int i = 0; i < 7; i++) {
                left.newEngine(allocator); // engine
                allocator.buffer(); // buffer
            }
        }
    }
}
