import io.nativescope.api.HandleKind;
import java.util.concurrent.atomic.AtomicLong;

/** A library that reports its own handles, and a program that drops every tenth. */
public class Cursors {
    static final class Cursor implements AutoCloseable {
        private static final HandleKind CURSORS =
                HandleKind.of(Cursor.class, "store.cursor", "cursor", "Close it with try-with-resources.");
        private static final AtomicLong NEXT = new AtomicLong();

        private final long address = NEXT.incrementAndGet();

        Cursor(String table) {
            CURSORS.opened(address, table, 4096);
        }

        @Override
        public void close() {
            CURSORS.closed(address);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1230; i++) {
            Cursor cursor = new Cursor("orders");
            if (i % 10 != 0) {
                cursor.close();
            }
        }
    }
}
