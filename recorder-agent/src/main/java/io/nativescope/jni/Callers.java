package io.nativescope.jni;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.Frame;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Names the places in native code that call JNI, and the Java stacks that lead there. */
final class Callers {
    /** A native function. */
    record Symbol(String library, String name) {

        static Symbol of(int caller, boolean asExported) {
            String text = new String(JniHooks.describe(caller, asExported), UTF_8);
            int split = text.lastIndexOf('\n');
            return new Symbol(text.substring(0, Math.max(0, split)), text.substring(split + 1));
        }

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
            symbol = Symbol.of(caller, false);
            // Its library may be loaded again.
            if (!symbol.name().equals("unknown function")) {
                symbols.put(caller, symbol);
            }
        }
        return symbol;
    }

    /** Returns the current thread's site. */
    Site here(int caller, Site unsampled) {
        return sites.here(unsampled, caller, new Mending(caller));
    }

    /** No lambda, whose first use would initialise classes on an application thread. */
    private record Mending(int caller) implements UnaryOperator<StackTraceElement[]> {
        @Override
        public StackTraceElement[] apply(StackTraceElement[] stack) {
            return orSymbol(withoutUpcall(stack), caller);
        }
    }

    private static StackTraceElement[] withoutUpcall(StackTraceElement[] stack) {
        int first = 0;
        while (first < stack.length
                && stack[first].getClassName().startsWith("io.nativescope.")
                && !stack[first].isNativeMethod()) {
            first++;
        }
        return Arrays.copyOfRange(stack, first, stack.length);
    }

    Site of(StackTraceElement[] stack, int caller, Site unsampled) {
        return sites.of(orSymbol(stack, caller), unsampled);
    }

    /** A thread that native code attached may have no Java frames. Its function's exported name, which fingerprints hold, then stands for them. */
    private static StackTraceElement[] orSymbol(StackTraceElement[] stack, int caller) {
        Symbol symbol = stack.length > 0 ? null : Symbol.of(caller, true);
        return symbol == null
                ? stack
                : new StackTraceElement[] {new StackTraceElement(symbol.library(), symbol.name(), null, Frame.NATIVE)};
    }
}
