import io.nativescope.api.HandleKind;

/** Runs until it is stopped, and loses a hundred handles a second that it reports through the API. */
public class Reporter {
    private static final HandleKind TICKETS = HandleKind.of(Reporter.class, "desk.ticket", "ticket");

    public static void main(String[] args) throws InterruptedException {
        System.out.println("serving");
        for (long id = 1; ; id++) {
            TICKETS.opened(id);
            Thread.sleep(10);
        }
    }
}
