import io.nativescope.api.HandleKind;

/** Keeps 100 sites of 30 frames or more changing, for as many seconds as it is told. It may also allocate hard. */
public class ActiveSites {
    private static final HandleKind KIND = HandleKind.of(ActiveSites.class, "hdf5.dataspace", "handle");
    private static long next;
    private static volatile Object garbage;

    public static void main(String[] args) throws InterruptedException {
        for (long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000L; System.nanoTime() < end; ) {
            for (int site = 0; site < 100; site++) {
                TimeSeriesStorageWriter.appendReadings(site, 30, args.length > 1);
            }
            Thread.sleep(args.length > 1 ? 0 : 30);
        }
    }

    private static final class TimeSeriesStorageWriter {
        /** The path through the recursion spells the site's number. */
        static void appendReadings(int site, int depth, boolean allocates) {
            if (depth == 0) {
                open();
                for (int i = 0; allocates && i < 100; i++) {
                    garbage = new byte[1000];
                }
            } else if (site % 2 == 0) {
                appendReadings(site / 2, depth - 1, allocates);
            } else {
                appendReadings(site >> 1, depth - 1, allocates);
            }
        }

        private static void open() {
            KIND.opened(++next);
            KIND.closed(next - 1000);
        }
    }
}
