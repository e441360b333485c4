/** Prints the milliseconds from the time in its argument, when it was launched, to its first line. */
public class StartUp {
    public static void main(String[] args) {
        System.out.println(new StringBuilder("result ").append(System.currentTimeMillis() - Long.parseLong(args[0])));
    }
}
