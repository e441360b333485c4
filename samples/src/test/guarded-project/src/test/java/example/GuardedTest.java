package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.nativescope.junit.NoNativeLeaks;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

@NoNativeLeaks(suppressions = "accepted.txt")
class GuardedTest {
    private static Inflater forAll;
    private static Inflater madeOnDemand;

    private Inflater forEach;

    @BeforeAll
    static void openForAll() {
        forAll = new Inflater();
    }

    @BeforeEach
    void openForEach() {
        forEach = new Inflater();
    }

    @AfterEach
    void closeForEach() {
        forEach.end();
    }

    @AfterAll
    static void closeForAll() {
        forAll.end();
        madeOnDemand.end();
    }

    @RepeatedTest(3)
    void leaksTheSecondTime(RepetitionInfo info) {
        Deflater deflater = new Deflater();
        assertEquals(0, deflater.getBytesRead());
        if (info.getCurrentRepetition() != 2) {
            deflater.end();
        }
    }

    @Test
    void makesAFixtureOnDemand() {
        madeOnDemand = new Inflater();
        assertEquals(0, madeOnDemand.getBytesRead());
    }

    @Test
    void leaksAsAccepted() {
        assertEquals(0, new Deflater().getBytesRead());
    }
}
