import io.netty.handler.codec.compression.JdkZlibDecoder;

/** Makes decoders that never get into a pipeline, whose removal would end their inflaters. */
public class NettyInflater {
    public static void main(String[] args) {
        for (int i = 0; i < 11; i++) {
            new JdkZlibDecoder();
        }
    }
}
