package example;

import java.time.Duration;

/** A paced load, which tells the harness on standard output how each request went. */
final class Requests {
    interface Request {
        void send(long number) throws Exception;
    }

    private Requests() {}

    static void repeat(Duration pause, Request request) throws InterruptedException {
        for (long number = 0; ; number++) {
            try {
                request.send(number);
                System.out.println("request succeeded");
            } catch (Exception e) {
                System.out.println("request failed: " + e);
            }
            Thread.sleep(pause.toMillis());
        }
    }
}
