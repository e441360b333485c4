package io.nativescope.library.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.binding.Woven;
import io.nativescope.bridge.Mpi;
import io.nativescope.probe.Target;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Opcodes;

/** The states of requests, with stand-ins for the binding's objects. MpiIT has the real ones. */
class RequestsTest {
    private static final class Request implements Mpi.Request {
        Object state;
        boolean isNull;

        @Override
        public Object nativescopePost() {
            return state;
        }

        @Override
        public void nativescopePost(Object post) {
            state = post;
        }

        @Override
        public boolean isNull() {
            return isNull;
        }

        PendingRequest pending() {
            return (PendingRequest) state;
        }
    }

    private final Woven agent = new Woven();
    private final Requests requests = new Requests(agent.context);

    private Request post(String name) {
        Target method =
                new Target("mpi.Comm", Opcodes.ACC_PUBLIC, name, "(Ljava/nio/Buffer;ILmpi/Datatype;II)Lmpi/Request;");
        Request request = new Request();
        requests.new Poster(new Operation(method, requests.opener(method)))
                .posted(request, this, null, 0, null, null, 0, null, 1, 7);
        return request;
    }

    private Completion completion(String name, String result) {
        return new Completion(requests, new Target("mpi.Request", Opcodes.ACC_PUBLIC, name, "()" + result));
    }

    @Test
    void aPlainRequestEndsWithItsWaitAndNotWithATestThatFails() {
        Request request = post("iRecv");
        completion("test", "Z").called(0, request, null);
        assertThat(agent.totals()).containsExactly("mpi.request 1 1");

        completion("waitFor", "V").called(0, request, null);
        assertThat(agent.totals()).containsExactly("mpi.request 1 0");
    }

    @Test
    void aPersistentRequestIsActiveFromEachStartToItsCompletionAndLivesUntilItIsFreed() {
        Request request = post("recvInit");
        for (int round = 0; round < 2; round++) {
            assertThat(request.pending().active).isFalse();
            requests.start(request.pending());
            assertThat(request.pending().active).isTrue();
            completion("waitFor", "V").called(0, request, null);
        }
        assertThat(agent.totals()).containsExactly("mpi.request 1 1");

        requests.free(request.pending());
        assertThat(agent.totals()).containsExactly("mpi.request 1 0");
    }

    @Test
    void waitAnyEndsOnlyTheRequestThatItPicks() {
        Request[] all = {post("iRecv"), post("iSend")};

        completion("waitAny", "I").called(1, all, null);

        assertThat(all).extracting(request -> request.pending().live).containsExactly(true, false);
    }

    @Test
    void aCancelledRequestMustStillBeCompletedAndAFailedWaitIsNoLeak() {
        Request request = post("iRecv");
        request.pending().cancelled = true;
        assertThat(agent.totals()).containsExactly("mpi.request 1 1");

        completion("waitFor", "V").threw(0, request);
        assertThat(agent.totals()).containsExactly("mpi.request 1 0");
    }

    /** If it did, it could overwrite the start of a blocking wait, and that hang would never be reported. */
    @Test
    void theHousekeeperNeverWritesWhatTheWaitingThreadDoes() {
        Request request = post("iRecv");
        completion("test", "Z").begin(request);

        requests.stalls.review();

        assertThat(request.pending().waiting).isEqualTo(PendingRequest.Waiting.POLLING);
    }
}
