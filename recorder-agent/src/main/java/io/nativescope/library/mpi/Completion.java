package io.nativescope.library.mpi;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Mpi;
import io.nativescope.jit.ForceInline;
import io.nativescope.probe.Target;
import org.objectweb.asm.Type;

/** One form of wait or test. A plain request turns null when it completes; of a persistent one only the result tells. */
record Completion(Requests requests, PendingRequest.Waiting waiting, boolean onlyLooks, boolean picks, int resultSort)
        implements Hook {
    Completion(Requests requests, Target method) {
        this(
                requests,
                method.name().startsWith("wait") ? PendingRequest.Waiting.BLOCKED : PendingRequest.Waiting.POLLING,
                method.name().equals("getStatus"),
                method.name().contains("Any") || method.name().contains("Some"),
                method.result().getSort());
    }

    @ForceInline
    void begin(Object subject) {
        PendingRequest last = null;
        if (subject instanceof Object[] array) {
            for (Object request : array) {
                last = await(PendingRequest.of(request), last);
            }
        } else {
            last = await(PendingRequest.of(subject), null);
        }
        requests.stalls.began(last);
    }

    @ForceInline
    private PendingRequest await(PendingRequest post, PendingRequest other) {
        if (post == null || !post.active) {
            return other;
        }
        post.waiting = waiting;
        post.attempts++;
        post.waiter = Thread.currentThread();
        post.alsoAwaited = other;
        return post;
    }

    @Override
    @ForceInline
    public void called(long number, Object subject, Object result) {
        boolean all =
                !picks && (resultSort == Type.VOID || (resultSort == Type.BOOLEAN ? number != 0 : result != null));
        if (subject instanceof Object[] array) {
            boolean some = picks && completePicked(array, number, result);
            for (Object request : array) {
                end(request, all, some);
            }
        } else {
            end(subject, all, false);
        }
    }

    /** The binding does not learn what became of the requests, so none of them is held against the program. */
    @Override
    public void threw(long number, Object subject) {
        PendingRequest.each(subject, post -> requests.complete(post, "failed"));
    }

    @Override
    public void missed(int calls) {
        requests.missed(calls);
    }

    private void end(Object request, boolean complete, boolean othersCompleted) {
        PendingRequest post = PendingRequest.of(request);
        if (post == null || !post.live) {
            return;
        }
        if (complete && onlyLooks) {
            requests.deactivate(post, "completed");
        } else if (complete || !post.operation.persistent && ((Mpi.Request) request).isNull()) {
            requests.complete(post, "completed");
        } else if (othersCompleted) {
            // The program is getting on. This request may be one that is meant to stay pending.
            post.endWait();
        }
    }

    private boolean completePicked(Object[] array, long number, Object result) {
        if (resultSort == Type.INT) {
            return complete(array, (int) number);
        }
        boolean some = result instanceof Mpi.Status status && complete(array, status.getIndex());
        if (result instanceof int[] indexes) {
            for (int index : indexes) {
                some |= complete(array, index);
            }
        } else if (result instanceof Object[] statuses) {
            for (Object status : statuses) {
                some |= complete(array, ((Mpi.Status) status).getIndex());
            }
        }
        return some;
    }

    private boolean complete(Object[] array, int index) {
        boolean valid = index >= 0 && index < array.length;
        if (valid) {
            end(array[index], true, false);
        }
        return valid;
    }
}
