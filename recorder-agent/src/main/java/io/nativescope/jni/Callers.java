package io.nativescope.jni;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Names the places in native code that call JNI, and the Java stacks that lead there. */
final class Callers {
    /** A native function. */
    record Symbol(String library, String name) {
        @Override
        public String toString() {
            return name + " in " + library;
        }
    }

    private final Sites sites;
    private final Map<Integer, Symbol> symbols = new ConcurrentHashMap<>();

    Callers(Sites sites) {
        this.sites = sites;
    }

    Symbol symbol(int caller) {
        Symbol symbol = symbols.get(caller);
        if (symbol == null) {
            // Not under the map's lock: this takes the dynamic linker's, which a thread that calls us may hold.
            String text = new String(JniHooks.describe(caller), UTF_8);
            int split = text.lastIndexOf('\n');
            symbol = new Symbol(text.substring(0, Math.max(0, split)), text.substring(split + 1));
            symbols.put(caller, symbol);
        }
        return symbol;
    }

    /** Returns the current thread's site. */
    Site here(int caller, Site unsampled) {
        Throwable stack = new Throwable();
        long key = sites.seen().key(stack, (long) caller << Integer.SIZE | unsampled.id());
        Site known = sites.seen().get(key);
        return known != null
                ? known
                : sites.seen().put(key, of(withoutUpcall(stack.getStackTrace()), caller, unsampled));
    }

    private static StackTraceElement[] withoutUpcall(StackTraceElement[] stack) {
        int first = 0;
        while (first < stack.length && stack[first].getClassName().startsWith("io.nativescope.jni.")) {
            first++;
        }
        return Arrays.copyOfRange(stack, first, stack.length);
    }

    /** A thread that native code attached may have no Java frames. Its native function then stands for them. */
    Site of(StackTraceElement[] stack, int caller, Site unsampled) {
        if (stack.length == 0) {
            Symbol symbol = symbol(caller);
            return sites.of(
                    new StackTraceElement[] {new StackTraceElement(symbol.library(), symbol.name(), null, -2)},
                    unsampled);
        }
        return sites.of(stack, unsampled);
    }
}
