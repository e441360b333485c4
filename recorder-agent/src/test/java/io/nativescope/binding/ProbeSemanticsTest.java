package io.nativescope.binding;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.Coverage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each verb and setting of the probe language does to the ledger. */
class ProbeSemanticsTest {
    /** Makes ids 1, 2, 1 again, 0 and -5, and frees 1 once. */
    public static final class Library implements Runnable {
        long last;

        long make(long id) {
            last = id;
            return id;
        }

        void keep(long id) {}

        boolean free(long id) {
            return false;
        }

        void give(long id) {}

        boolean drop() {
            last = 0;
            return true;
        }

        public int size() {
            return 0;
        }

        void fill(long[] ids) {
            ids[0] = 21;
            ids[1] = 22;
        }

        @Override
        public void run() {
            for (long id : new long[] {1, 2, 1, 0, -5}) {
                make(id);
            }
            keep(1);
            free(1);
            give(2);
            fill(new long[2]);
            last = 2;
            drop();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "open t.id make; close t.id free                       | t.id 3 2",
                "share t.id make; close t.id free                      | t.id 3 3",
                "open t.id make; retain t.id keep; close t.id free     | t.id 3 3",
                "open t.id make; close t.id free; pass t.id give       | t.id 3 1",
                "open t.id make fails=negative; close t.id free        | t.id 3 2",
                "open t.id make fails=0,negative; close t.id free      | t.id 2 1",
                "open t.id make; close t.id free fails=false           | t.id 3 3",
                "open t.id make handle=this.last; close t.id free      | t.id 3 2",
                "open t.id fill handle=arg0; close t.id free           | t.id 2 2",
                "open t.id make; close t.id drop handle=this.last fails=false | t.id 3 2",
                "open t.id make; open t.id new unless=size==0; close t.id free | t.id 3 2",
                "open t.id new; close t.id run at=drop handle=this     | t.id 1 0",
                "open t.id new; close t.id * at=keep except=run handle=this; close t.id free | t.id 1 1",
                "open t.id new; pass t.id give handle=this if=last     | t.id 1 0",
                "open t.id new; pass t.id give handle=this if=!last    | t.id 1 1",
                "open t.id new; close t.id give handle=this            | t.id 1 0",
                "open t.id make; close t.id free handle=this.missing   | t.id 3 0"
            })
    void countsAsTheManualSays(String statements, String totals) throws Exception {
        Woven woven = new Woven()
                .probe("library T\nkind t.id\nclass " + Library.class.getName() + '\n' + statements.replace(';', '\n'));

        woven.run(Library.class);

        assertThat(woven.totals()).containsExactly(totals);
    }

    /** LIBRARY is the class that loads, and PACKAGE its package. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "open t.id renamed                                       | line 6 of test.probe matched nothing in this release",
                "close t.id run at=renamed handle=this                   | line 6 of test.probe matched nothing in this release",
                "class PACKAGE.Renamed; open t.id make                   | line 7 of test.probe matched nothing in this release",
                "class LIBRARY PACKAGE.Woven; open t.id renamed          | line 7 of test.probe matched nothing in this release",
                "class LIBRARY PACKAGE.Woven; open t.id totals           | ''",
                "class another.jar.Absent; open t.id make                | ''",
                "open t.id renamed releases=old                          | ''"
            })
    void aBuiltInLineIsReportedOnceTheReleaseIsKnownToHaveNothingForIt(String statements, String detail)
            throws Exception {
        Woven woven = new Woven()
                .builtInProbe(("library T;kind t.id;class LIBRARY;open t.id make;close t.id free;" + statements)
                        .replace(';', '\n')
                        .replace("LIBRARY", Library.class.getName())
                        .replace("PACKAGE", Library.class.getPackageName()));

        woven.run(Library.class);

        Coverage.Status status = detail.isEmpty() ? Coverage.Status.WATCHED : Coverage.Status.PARTLY_WATCHED;
        assertThat(woven.ledger.coverage.entries()).containsEntry("T", new Coverage.Entry(status, detail, false));
    }
}
