/** Changes the environment as it starts, as MPI_Init does. That is safe while no other thread reads it. */
public class Environment {
    static native void beChanging(int millis);

    public static void main(String[] args) {
        System.loadLibrary("Environment");
        beChanging(2500);
        System.out.println("changed");
    }
}
