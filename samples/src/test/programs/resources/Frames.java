import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.Scalar;

/** OpenCV fills a Mat that was made empty, on another line. */
public class Frames {
    public static void main(String[] args) {
        nu.pattern.OpenCV.loadLocally();
        Core.setNumThreads(1);
        Mat frame = new Mat(500, 500, CvType.CV_8UC1, new Scalar(7));
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            Mat flipped = new Mat();
            Core.flip(frame, flipped, 0); // filled
            if (args[0].equals("release")) {
                flipped.release();
            }
        }
        frame.release();
    }
}
