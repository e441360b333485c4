import groovy.lang.GroovyClassLoader;

/** Groovy 2 compiles the same text anew each time, and its loader keeps every result. */
public class Scripts {
    static final GroovyClassLoader LOADER = new GroovyClassLoader();

    public static void main(String[] args) {
        for (int i = 0; i < 211; i++) {
            LOADER.parseClass("1 + 1"); // compiled
            // It names each result by the clock, and one of the same name would replace this one.
            long now = System.currentTimeMillis();
            while (System.currentTimeMillis() == now) {
                Thread.onSpinWait();
            }
        }
    }
}
