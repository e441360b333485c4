package io.nativescope.jmc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.ItemCollectionToolkit;
import org.openjdk.jmc.common.item.ItemToolkit;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.IRange;
import org.openjdk.jmc.flightrecorder.CouldNotLoadRecordingException;
import org.openjdk.jmc.flightrecorder.JfrAttributes;
import org.openjdk.jmc.flightrecorder.internal.EventArray;
import org.openjdk.jmc.flightrecorder.internal.EventArrays;
import org.openjdk.jmc.flightrecorder.internal.FlightRecordingLoader;

class PageModelTest {
    /** Stands in for the UI's class, which is in no Maven repository. The arrays in it are Mission Control's own. */
    public static final class StreamModel {
        private final EventArray[] eventsByType;
        private final Set<IRange<IQuantity>> chunkRanges;

        StreamModel(EventArrays arrays) {
            eventsByType = arrays.getArrays();
            chunkRanges = arrays.getChunkTimeranges();
        }

        public IItemCollection getItems() {
            return ItemCollectionToolkit.build(Stream.of(eventsByType).flatMap(array -> Stream.of(array.getEvents())));
        }

        List<IItem> events(String type) {
            return Stream.of(eventsByType)
                    .filter(array -> Items.withoutRandomEnd(array.getType().getIdentifier())
                            .equals(type))
                    .flatMap(array -> Stream.of(array.getEvents()))
                    .toList();
        }
    }

    private static StreamModel recorded;
    private static StreamModel shown;

    @BeforeAll
    static void load() throws IOException, CouldNotLoadRecordingException, ReflectiveOperationException {
        Path file = Path.of("../samples/src/test/releases/43d82f7.jfr.gz");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            recorded = new StreamModel(FlightRecordingLoader.loadStream(in, false, true));
        }
        shown = (StreamModel) PageModel.withPageEvents(recorded);
    }

    private static String innermostMethod(IItem event) {
        return JfrAttributes.EVENT_STACKTRACE
                .getAccessor(ItemToolkit.getItemType(event))
                .getMember(event)
                .getFrames()
                .get(0)
                .getMethod()
                .getMethodName();
    }

    @Test
    void eventsWithTheirSitesStacksTakeThePlaceOfTheRecordedOnes() {
        assertThat(shown.events("nativescope.HandleSnapshot"))
                .isNotEmpty()
                .hasSameSizeAs(recorded.events("nativescope.HandleSnapshot"));
        assertThat(shown.events("nativescope.UseAfterClose"))
                .extracting(PageModelTest::innermostMethod)
                .containsOnly("read");
    }

    @Test
    void findingsAreAddedAndTheRestStaysAsItWas() {
        assertThat(recorded.events("nativescope.Finding")).isEmpty();
        assertThat(shown.events("nativescope.Finding"))
                .as("eight findings, and the close and open of one")
                .hasSize(10);
        assertThat(shown.events("nativescope.Coverage"))
                .isNotEmpty()
                .isEqualTo(recorded.events("nativescope.Coverage"));
        assertThat(shown.chunkRanges).isNotEmpty().isEqualTo(recorded.chunkRanges);
    }

    @Test
    void allPagesOfARecordingShareOneModel() throws ReflectiveOperationException {
        assertThat(PageModel.withPageEvents(recorded)).isSameAs(shown);
    }
}
