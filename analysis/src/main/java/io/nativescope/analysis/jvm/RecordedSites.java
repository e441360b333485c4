package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What one JVM's events say of each site, by its id. */
final class RecordedSites {
    private final Map<Long, Stack> stacks = new HashMap<>();
    private final Map<Long, String> jars = new HashMap<>();
    private final Map<Long, String> nativeStacks = new HashMap<>();
    private final Set<Long> ofUses = new HashSet<>();

    RecordedSites(Router router, Stacks parser) {
        router.on(AgentEvents.Site.class, event -> add(event, parser));
    }

    private void add(AgentEvents.Site event, Stacks parser) {
        stacks.computeIfAbsent(
                event.siteId(), id -> parser.parse(event.stack(), event.site(), event.caller(), event.tests()));
        if (!event.nativeStack().isEmpty()) {
            nativeStacks.put(event.siteId(), event.nativeStack());
        }
        if (event.lastUse()) {
            ofUses.add(event.siteId());
        }
        if (!event.jar().isEmpty()) {
            jars.put(event.siteId(), event.jar());
        }
    }

    /** The sites at which something was opened or done wrong, and not only used. */
    Stream<Long> idsButOfUses() {
        return stacks.keySet().stream().filter(id -> !ofUses.contains(id));
    }

    Stack stack(long id) {
        return stacks.getOrDefault(id, Stack.UNKNOWN);
    }

    List<NativeFrame> nativeStack(long id) {
        return NativeFrame.parse(nativeStacks.getOrDefault(id, ""));
    }

    Optional<String> jar(long id) {
        return Optional.ofNullable(jars.get(id));
    }
}
