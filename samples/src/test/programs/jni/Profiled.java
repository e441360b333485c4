/** Its library is a JVMTI agent, which keeps a reference to each thread that starts. */
public class Profiled {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 150; i++) {
            Thread thread = new Thread();
            thread.start();
            thread.join();
        }
    }
}
