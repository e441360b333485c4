import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Loads a plugin again and again, or generates classes, in the way that its argument names. */
public class Plugins {
    static final ThreadLocal<List<Object>> LISTENERS = ThreadLocal.withInitial(ArrayList::new);
    static final List<Object> REGISTRY = new ArrayList<>();

    /** Its static field must not be taken for what holds its loader. */
    public static class Plugin0000 {
        static final Object OWN_LOADER = List.of(Plugin0000.class.getClassLoader());

        public Plugin0000() {}
    }

    static class BaseLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    static class PluginLoader extends BaseLoader {}

    static Object load(byte[] code) throws ReflectiveOperationException {
        PluginLoader loader = new PluginLoader(); // loader
        return loader.define(code).getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        byte[] code;
        try (InputStream in = Plugins.class.getResourceAsStream("Plugins$Plugin0000.class")) {
            code = in.readAllBytes();
        }
        int count = Integer.parseInt(args[1]);
        for (int i = 0; i < count; i++) {
            switch (args[0]) {
                case "keep" -> REGISTRY.add(load(code));
                case "drop" -> load(code);
                case "listen" -> LISTENERS.get().add(load(code));
                default -> generate(code, i + 1);
            }
        }
        if (args[0].equals("listen")) {
            System.gc();
        }
    }

    static void generate(byte[] code, int number) throws IllegalAccessException {
        String renamed =
                new String(code, StandardCharsets.ISO_8859_1).replace("Plugin0000", "Plugin%04d".formatted(number));
        MethodHandles.lookup().defineClass(renamed.getBytes(StandardCharsets.ISO_8859_1)); // generated
    }
}
