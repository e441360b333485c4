package io.nativescope.library.mpi;

import io.nativescope.events.MpiEvent;
import io.nativescope.events.MpiPostEvent;
import io.nativescope.events.MpiRequestEvent;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes the events about single requests. */
final class RequestEvents {
    private final Map<Long, String> names = new ConcurrentHashMap<>();
    private volatile boolean posts;
    private volatile boolean requests;

    void refresh() {
        posts = new MpiPostEvent().isEnabled();
        requests = new MpiRequestEvent().isEnabled();
    }

    boolean isOn() {
        return posts || requests;
    }

    void name(long communicator, String name) {
        names.put(communicator, name);
    }

    void began(PendingRequest post) {
        if (posts) {
            MpiPostEvent event = describe(new MpiPostEvent(), post);
            event.bytes = post.bytes;
            event.commit();
        }
        if (requests) {
            post.event = new MpiRequestEvent();
            post.event.begin();
        }
    }

    void ended(PendingRequest post, String outcome) {
        MpiRequestEvent event = post.event;
        if (event != null) {
            post.event = null;
            describe(event, post).outcome = post.cancelled ? "cancelled" : outcome;
            event.bytes = post.bytes;
            event.commit();
        }
    }

    <E extends MpiEvent> E describe(E event, PendingRequest post) {
        event.operation = post.operation.name;
        String name = names.get(post.communicator);
        event.communicator = name != null ? name : "0x" + Long.toHexString(post.communicator);
        event.peer = post.peer;
        event.tag = post.tag;
        event.site = post.site().line;
        return event;
    }
}
