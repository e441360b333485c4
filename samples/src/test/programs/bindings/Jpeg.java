import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;

/** Uses ImageIO correctly and, with an argument, wrongly too. */
public class Jpeg {
    public static void main(String[] args) throws IOException, InterruptedException {
        for (int i = 0; i < 21; i++) {
            ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
            ImageIO.write(new BufferedImage(20, 20, BufferedImage.TYPE_INT_RGB), "jpeg", jpeg);
            ImageIO.write(
                    ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray())), "png", new ByteArrayOutputStream());
            ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
            reader.dispose();
            if (args.length > 0) {
                ImageIO.getImageWritersByFormatName("jpeg").next(); // writer
            }
        }
        System.gc();
        Thread.sleep(200);
    }
}
