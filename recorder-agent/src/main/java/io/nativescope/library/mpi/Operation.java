package io.nativescope.library.mpi;

import io.nativescope.bridge.Mpi;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** One method that posts a request: where its arguments are, and what it does with its buffers. */
final class Operation {
    static final int NONE = -3;

    private static final int PROC_NULL = -2;
    private static final int RECENT = 8;

    /** What MPI does with a buffer on this rank. */
    enum Use {
        UNUSED,
        READS,
        WRITES
    }

    /** A post whose stack was taken. */
    private record Sample(Site site, int tag, int count) {}

    final String name;

    @Stable
    final CallSampler opener;

    final boolean persistent;
    final boolean hasPeer;
    final boolean hasTag;

    private final List<String> parameters;
    private final int first;
    private final int second;
    private final boolean rooted;
    private final boolean collective;

    @Stable
    private final Use[] atRoot;

    private final Use[] elsewhere;
    private final Sample[] recent = new Sample[RECENT];

    Operation(Target method, CallSampler opener) {
        this.name = method.name();
        this.opener = opener;
        parameters = Stream.of(method.parameters()).map(Type::getClassName).toList();
        first = parameters.indexOf("java.nio.Buffer");
        second = parameters.lastIndexOf("java.nio.Buffer") > first ? parameters.lastIndexOf("java.nio.Buffer") : -1;
        persistent = name.endsWith("Init");
        hasTag = method.type().equals("mpi.Comm") && name.matches(".*([sS]end|[rR]ecv).*");
        collective = method.type().endsWith("omm") && !hasTag;
        rooted = name.matches("i(Bcast|Gatherv?|Scatterv?|Reduce)");
        hasPeer = hasTag || rooted || method.type().equals("mpi.Win");

        boolean fromRoot = name.matches("i(Bcast|Scatterv?)");
        if (second >= 0) {
            // With NO_OP, rGetAccumulate ignores its first buffer and that buffer's type.
            atRoot = new Use[] {name.equals("rGetAccumulate") ? Use.UNUSED : Use.READS, Use.WRITES};
            elsewhere = !rooted
                    ? atRoot
                    : new Use[] {fromRoot ? Use.UNUSED : Use.READS, fromRoot ? Use.WRITES : Use.UNUSED};
        } else {
            boolean reads = fromRoot || name.matches(".*([sS]end|Write|Put|Accumulate).*");
            atRoot = new Use[] {reads ? Use.READS : Use.WRITES, Use.UNUSED};
            elsewhere = !rooted ? atRoot : new Use[] {reads ? Use.WRITES : Use.READS, Use.UNUSED};
        }
    }

    /** The operands of {@link Mpi.PostHook#posted}, after the hook's number. */
    Operand[] operands() {
        int last = parameters.size() - 1;
        int peer =
                hasTag ? last - 1 : rooted ? last : hasPeer ? after(Math.max(first, second), "mpi.Datatype") + 1 : -1;
        return new Operand[] {
            Operand.RESULT,
            Operand.THIS,
            argument(first),
            count(first),
            argument(after(first, "mpi.Datatype")),
            argument(second),
            count(second),
            argument(after(second, "mpi.Datatype")),
            argument(peer),
            argument(hasTag ? last : -1)
        };
    }

    /** What this call does with its first and its second buffer. */
    Use[] uses(Object owner, int peer) {
        // On an intercommunicator, PROC_NULL and ROOT stand in for ranks, and a rank in range is the other group's.
        if (hasPeer && peer == PROC_NULL
                || collective && owner.getClass().getName().equals("mpi.Intercomm")) {
            return new Use[] {Use.UNUSED, Use.UNUSED};
        }
        return rooted && ((Mpi.Comm) owner).getRank() != peer ? elsewhere : atRoot;
    }

    /** How many times its count a buffer surely holds. It is 0 where that depends on the neighbours. */
    int blocks(Object owner, Use use, boolean isRoot) {
        boolean oneForEachRank = name.equals("iAllToAll")
                || name.equals("iAllGather") && use == Use.WRITES
                || name.equals("iGather") && use == Use.WRITES && isRoot
                || name.equals("iScatter") && use == Use.READS && isRoot;
        return name.startsWith("iNeighbor") ? 0 : oneForEachRank ? ((Mpi.Comm) owner).getSize() : 1;
    }

    boolean isRoot(Use[] uses) {
        return uses == atRoot;
    }

    void remember(Site site, int tag, int count) {
        recent[site.id % RECENT] = new Sample(site, tag, count);
    }

    /** For a post whose stack was not taken: the sampled site that posts most like it, if just one does. */
    Optional<Site> likeliestSite(int tag, int count) {
        // First those with the same count and tag, then those with the same count, then all.
        for (int likeness = 2; likeness >= 0; likeness--) {
            List<Sample> alike = new ArrayList<>();
            for (Sample sample : recent) {
                if (sample != null && (sample.count() != count ? 0 : sample.tag() != tag ? 1 : 2) >= likeness) {
                    alike.add(sample);
                }
            }
            if (alike.size() == 1) {
                return Optional.of(alike.get(0).site());
            }
        }
        return Optional.empty();
    }

    /** A buffer's count is the next number, unless that is an array of them. Then it is passed as -1. */
    private Operand count(int buffer) {
        int index = buffer + 1 == second ? second + 1 : buffer + 1;
        return buffer >= 0 && parameters.get(index).equals("int") ? argument(index) : new Operand.Constant(-1);
    }

    private int after(int index, String type) {
        int offset =
                index < 0 ? -1 : parameters.subList(index, parameters.size()).indexOf(type);
        return offset < 0 ? -1 : index + offset;
    }

    private static Operand argument(int index) {
        return index < 0 ? Operand.NOTHING : new Operand.Argument(index);
    }
}
