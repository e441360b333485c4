/** Makes a wrong call under use-after-close=throw, and prints where its exception says that the other call was. */
final class Refused {
    interface Call {
        void run() throws Exception;
    }

    private Refused() {}

    static void call(Call call) throws Exception {
        try {
            call.run();
        } catch (IllegalStateException e) {
            if (!e.getMessage().contains("nativescope")) {
                throw e;
            }
            System.out.println(e.getMessage() + ", " + e.getCause().getMessage());
            e.printStackTrace();
            return;
        }
        throw new AssertionError("the call went through");
    }
}
