import com.caoccao.javet.annotations.V8Function;
import com.caoccao.javet.interop.V8Host;
import com.caoccao.javet.interop.V8Runtime;
import com.caoccao.javet.values.reference.V8ValueObject;

/** Uses V8 through Javet, in the way that its argument names. */
public class Engine {
    public static class Sink {
        @V8Function
        public void take(String text) {}
    }

    public static void main(String[] args) throws Exception {
        V8Runtime runtime = V8Host.getV8Instance().createV8Runtime(); // runtime
        switch (args[0]) {
            case "call back" -> callBack(runtime);
            case "grow" -> grow(runtime);
            default -> {
                for (int i = 0; i < 23; i++) {
                    runtime.createV8ValueObject().close();
                    runtime.createV8ValueObject().setWeak();
                    V8ValueObject value = runtime.createV8ValueObject(); // value
                    if (args[0].equals("close")) {
                        value.close();
                    }
                }
            }
        }
        if (!args[0].equals("leak")) {
            runtime.lowMemoryNotification();
            runtime.close();
        }
    }

    static void callBack(V8Runtime runtime) throws Exception {
        try (V8ValueObject object = runtime.createV8ValueObject()) {
            Sink sink = new Sink();
            object.bind(sink);
            runtime.getGlobalObject().set("sink", object);
            runtime.getExecutor("for (let i = 0; i < 9001; i++) sink.take('text' + i)")
                    .executeVoid(); // script
            object.unbind(sink);
        }
    }

    static void grow(V8Runtime runtime) throws Exception {
        runtime.getExecutor("var kept = []").executeVoid();
        for (int i = 0; i < 4000; i++) {
            runtime.getExecutor("kept.push(new Array(20000).fill(1.5))").executeVoid();
            Thread.sleep(50);
        }
    }
}
