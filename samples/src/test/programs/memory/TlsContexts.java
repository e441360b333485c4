import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCounted;

/** Correct Java. Before netty-tcnative 2.0.61, its C code loses a block for each context. */
public class TlsContexts {
    public static void main(String[] args) throws Exception {
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.OPENSSL_REFCNT);
        for (int i = 0; i < 100; i++) {
            ((ReferenceCounted) builder.build()).release(); // context
        }
    }
}
