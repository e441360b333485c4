import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.FloatBuffer;
import java.util.HexFormat;
import java.util.Map;

/** Uses ONNX Runtime correctly and, with an argument, wrongly too. */
public class Onnx {
    /** y = Neg(x), for floats of any shape. */
    private static final byte[] MODEL = HexFormat.of()
            .parseHex("0807" + "3a26" + "0a0b0a017812017922034e6567" + "120167" + "5a090a017812040a020801"
                    + "62090a017912040a020801" + "4202100d");

    public static void main(String[] args) throws OrtException {
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        runtime.createSession(MODEL).close();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions();
                OrtSession.RunOptions run = new OrtSession.RunOptions();
                OrtSession session = runtime.createSession(MODEL, options)) {
            for (int i = 0; i < 40; i++) {
                OnnxTensor.createTensor(runtime, new String[] {"text"}).close();
                try (OnnxTensor input =
                                OnnxTensor.createTensor(runtime, FloatBuffer.allocate(1000), new long[] {1000});
                        OrtSession.Result result = session.run(Map.of("x", input), run)) {
                    result.get(0).getValue();
                    if (args.length > 0) {
                        session.run(Map.of("x", input)); // result
                        OnnxTensor.createTensor(runtime, new float[1000]); // input
                    }
                }
            }
            if (args.length > 0) {
                runtime.createSession(MODEL, options); // session
            }
        }
    }
}
