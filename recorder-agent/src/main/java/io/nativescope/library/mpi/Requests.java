package io.nativescope.library.mpi;

import io.nativescope.binding.AgentContext;
import io.nativescope.bridge.Mpi;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Classes;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.library.mpi.Operation.Use;
import io.nativescope.probe.Target;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Follows requests through their states. It makes no MPI call that could progress or block. */
final class Requests {
    private final Ledger ledger;

    private final ThisJvm jvm;

    @Stable
    final PendingRequests posts;

    @Stable
    private final Buffers buffers;

    final WindowBuffers windows;

    @Stable
    final CollectedBuffers collectedBuffers;

    @Stable
    private final RequestEvents requestEvents;

    @Stable
    final Stalls stalls;

    private final Races races;
    private final Traffic traffic;

    Requests(AgentContext context) {
        ledger = context.ledger();

        jvm = context.jvm();
        posts = new PendingRequests(ledger);
        buffers = new Buffers(context.internals(), context.options().keepBuffers());
        Classes.initialise(
                Mpi.class,
                Buffers.class,
                Layout.class,
                PendingRequest.class,
                Operation.class,
                Races.class,
                CRC32C.class);
        Classes.initialiseEvents("MpiBufferCollected MpiBufferRace MpiPost MpiRequest MpiSnapshot MpiTraffic MpiWait");
        windows = new WindowBuffers(ledger, buffers);
        collectedBuffers = new CollectedBuffers(posts, buffers, windows, context.flusher());
        requestEvents = new RequestEvents();
        races = ledger.mode == Mode.CHECK ? new Races(ledger) : null;
        stalls = new Stalls(posts, requestEvents);
        ledger.writers.add(stalls);
        traffic = new Traffic(posts);
        ledger.writers.add(traffic);
        context.housekeeper().everySecond(stalls::review);
        context.housekeeper().everySecond(requestEvents::refresh);
        AgentThread.start("nativescope-mpi", context.errors().guard(MpiPlan.TITLE, collectedBuffers::watch));
    }

    CallSampler opener(Target method) {
        return ledger.opener(posts.kind, method.type(), method.name());
    }

    void initialised(ClassLoader loader) {
        try {
            Class<?> mpi = Class.forName("mpi.MPI", false, loader);
            for (String name : List.of("COMM_WORLD", "COMM_SELF")) {
                requestEvents.name(((Mpi.Handle) mpi.getField(name).get(null)).nativescopeHandle(), name);
            }
            jvm.setRank(((Mpi.Comm) mpi.getField("COMM_WORLD").get(null)).getRank());
            requestEvents.refresh();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @ForceInline
    void start(PendingRequest post) {
        if (post.active) {
            return;
        }
        post.active = true;
        post.cancelled = false;
        if (post.operation.persistent) {
            collectedBuffers.started(post);
        }
        if (requestEvents.isOn()) {
            requestEvents.began(post);
        }
        for (int i = 0; races != null && i < post.regions.size(); i++) {
            races.begin(post.regions.get(i));
        }
    }

    /** MPI is done with the buffers, or the program will never learn when it is. */
    void deactivate(PendingRequest post, String outcome) {
        post.endWait();
        if (!post.active) {
            return;
        }
        post.active = false;
        requestEvents.ended(post, outcome);
        for (int i = 0; races != null && i < post.regions.size(); i++) {
            races.end(post.regions.get(i), outcome.equals("completed"));
        }
    }

    void complete(PendingRequest post, String outcome) {
        deactivate(post, outcome);
        if (!post.operation.persistent) {
            countBufferUsers(post, -1);
            posts.remove(post);
        }
    }

    void free(PendingRequest post) {
        // A request that is freed while active may use its memory at any later time, so kept memory stays kept.
        countBufferUsers(post, post.active ? 0 : -1);
        if (post.active && !post.cancelled) {
            collectedBuffers.freedWhileActive(post);
        }
        deactivate(post, "freed");
        posts.remove(post);
    }

    /** The call that was missed may have completed any request, so none of their buffers is held against the program. */
    void missed(int calls) {
        posts.kind.missedCloses += calls;
        Stream.concat(posts.all().stream(), buffers.latestRequests().stream())
                .forEach(post -> post.lossReported = true);
        windows.clear();
        if (races != null) {
            races.clear();
        }
    }

    private static void countBufferUsers(PendingRequest post, int change) {
        if (post.buffer != null) {
            post.buffer.addUsers(change);
        }
        if (post.secondBuffer != null) {
            post.secondBuffer.addUsers(change);
        }
    }

    final class Poster implements Mpi.PostHook {
        @Stable
        private final Operation operation;

        Poster(Operation operation) {
            this.operation = operation;
        }

        @Override
        @ForceInline
        public void posted(
                Object result,
                Object owner,
                Object buffer,
                int count,
                Object type,
                Object secondBuffer,
                int secondCount,
                Object secondType,
                int peer,
                int tag) {
            Mpi.Request request = result instanceof Mpi.Request woven ? woven : requestOf(result);
            PendingRequest post = new PendingRequest(
                    operation,
                    posts.space.open(operation.opener),
                    owner instanceof Mpi.Handle handle ? handle.nativescopeHandle() : 0,
                    operation.hasPeer ? peer : Operation.NONE,
                    operation.hasTag ? tag : Operation.NONE,
                    count);
            Use[] uses = operation.uses(owner, peer);
            post.buffer = watch(post, buffer, count, uses[0]);
            post.secondBuffer = watch(post, secondBuffer, secondCount, uses[1]);
            if (post.record != null) {
                describe(post, request);
            }
            // The type of a buffer that this rank does not use may be null, and asking about that would abort the job.
            if (post.buffer != null && type != null && count > 0 && (operation.persistent || requestEvents.isOn())) {
                post.bytes = count * Layout.of(type).size();
            }
            if (races != null && post.record != null) {
                boolean isRoot = operation.isRoot(uses);
                addRegion(
                        post,
                        post.buffer,
                        buffer,
                        (long) count * operation.blocks(owner, uses[0], isRoot),
                        type,
                        uses[0]);
                addRegion(
                        post,
                        post.secondBuffer,
                        secondBuffer,
                        (long) secondCount * operation.blocks(owner, uses[1], isRoot),
                        secondType,
                        uses[1]);
            }
            countBufferUsers(post, +1);
            request.nativescopePost(post);
            collectedBuffers.callCompletedNoRequest();
            if (!operation.persistent) {
                start(post);
            }
        }

        @ForceInline
        private Buffers.Watch watch(PendingRequest post, Object buffer, int count, Use use) {
            if (buffer == null || count == 0 || use == Use.UNUSED) {
                return null;
            }
            Buffers.Watch watch = buffers.watch(buffer);
            watch.latest = post;
            return watch;
        }

        @DontInline
        private void addRegion(
                PendingRequest post, Buffers.Watch watch, Object buffer, long count, Object type, Use use) {
            long[] runs = watch == null || type == null || count <= 0
                    ? new long[0]
                    : Layout.of(type).runs(Buffers.address(buffer), count);
            if (runs.length > 0) {
                List<Races.Region> regions = new ArrayList<>(post.regions);
                regions.add(new Races.Region(post, watch, use == Use.WRITES, runs));
                post.regions = regions;
            }
        }

        @DontInline
        private void describe(PendingRequest post, Mpi.Request request) {
            post.record.setOwner(request);
            posts.space.describe(post.record, post, 0);
            if (post.site().hasStack()) {
                traffic.add(post);
                operation.remember(post.site(), post.tag, post.count);
            }
        }

        /** iDup returns the new communicator, which holds the request. */
        @DontInline
        private Mpi.Request requestOf(Object communicator) {
            return (Mpi.Request) JdkInternals.reflect(
                    () -> communicator.getClass().getMethod("getRequest").invoke(communicator));
        }
    }
}
