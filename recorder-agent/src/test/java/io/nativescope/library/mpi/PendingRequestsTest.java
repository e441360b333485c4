package io.nativescope.library.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.Ledger;
import io.nativescope.terms.Mode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PendingRequestsTest {
    private final Ledger ledger = new Ledger(Mode.PRODUCTION, 64 << 20);
    private final PendingRequests posts = new PendingRequests(ledger);

    private List<PendingRequest> post(int count) {
        List<PendingRequest> all = IntStream.range(0, count)
                .mapToObj(tag -> new PendingRequest(null, 0, 0, 1, tag, 1))
                .toList();
        all.forEach(posts::add);
        return all;
    }

    @Test
    void aBurstGivesItsMemoryBack() {
        List<PendingRequest> burst = post(50_000);
        assertThat(ledger.bytes()).isGreaterThan(10 << 20);

        burst.forEach(posts::remove);

        assertThat(ledger.bytes()).isLessThan(200 << 10);
    }

    @Test
    void aSearchMissesNothingThatStaysWhileOthersComplete() {
        List<PendingRequest> all = post(1000);

        List<PendingRequest> found = posts.where(post -> {
            // As another thread might, while the search stands on this one.
            if (post.tag % 2 == 1) {
                posts.remove(post);
            }
            return post.tag % 2 == 0;
        });

        assertThat(found)
                .containsExactlyInAnyOrderElementsOf(
                        all.stream().filter(post -> post.tag % 2 == 0).toList());
        assertThat(posts.amongNewest(3, post -> true))
                .extracting(post -> post.tag)
                .as("those in this thread's lane, and the newest three of the list")
                .containsExactly(32, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 998, 996, 994);
    }
}
