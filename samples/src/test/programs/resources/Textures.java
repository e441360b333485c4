import java.nio.ByteBuffer;
import org.lwjgl.stb.STBImage;
import org.lwjgl.system.MemoryUtil;

/** The decoder's C code takes its pixels from LWJGL's jemalloc. */
public class Textures {
    static ByteBuffer decode(ByteBuffer file) {
        return STBImage.stbi_load_from_memory(file, new int[1], new int[1], new int[1], 4);
    }

    public static void main(String[] args) {
        byte[] header = "P5 100 100 255\n".getBytes(java.nio.charset.StandardCharsets.US_ASCII);
        ByteBuffer file =
                ByteBuffer.allocateDirect(header.length + 100 * 100).put(header).rewind();
        int[] number = {0};
        for (int i = 0; i < 211; i++) {
            STBImage.stbi_image_free(decode(file));
            ByteBuffer pixels = STBImage.stbi_load_from_memory(file, number, number, number, 4); // texture
            if (args[0].equals("free")) {
                STBImage.stbi_image_free(pixels);
            }
        }
        System.out.println(MemoryUtil.getAllocator().getClass().getName());
    }
}
