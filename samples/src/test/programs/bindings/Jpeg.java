import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Uses ImageIO correctly and, with an argument, wrongly too. */
public class Jpeg {
    public static void main(String[] args) throws IOException, InterruptedException {
        for (int i = 0; i < 21; i++) {
            ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
            ImageIO.write(new BufferedImage(20, 20, BufferedImage.TYPE_INT_RGB), "jpeg", jpeg);
            ImageIO.write(
                    ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray())), "png", new ByteArrayOutputStream());
            embed("tiff", "JPEG");
            embed("bmp", "BI_JPEG");
            ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
            reader.dispose();
            if (args.length > 0) {
                ImageIO.getImageWritersByFormatName("jpeg").next(); // writer
            }
        }
        System.gc();
        Thread.sleep(200);
    }

    /** These plugins make JPEG readers and writers of their own, and leave them to the collector. */
    private static void embed(String format, String compression) throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam settings = writer.getDefaultWriteParam();
        settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        settings.setCompressionType(compression);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(
                    null, new IIOImage(new BufferedImage(20, 20, BufferedImage.TYPE_3BYTE_BGR), null, null), settings);
        }
        writer.dispose();
        ImageIO.read(new ByteArrayInputStream(bytes.toByteArray())).flush();
    }
}
