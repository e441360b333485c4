package io.nativescope.analysis.event;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Decodes events, and hands each to those that have asked for its type. */
public final class Router {
    private final Map<String, Consumer<Event>> routes = new HashMap<>();
    private final Window window;

    public Router() {
        this(Window.ALL);
    }

    public Router(Window window) {
        this.window = window;
    }

    public Window window() {
        return window;
    }

    public <R extends Record> Router on(Class<R> type, Consumer<R> consumer) {
        return on(Decoder.eventName(type), type, consumer);
    }

    /** For a record that serves several types of event. */
    public <R extends Record> Router on(String eventName, Class<R> type, Consumer<R> consumer) {
        return add(eventName, event -> consumer.accept(Decoder.decode(type, event)));
    }

    /** For what happens at one moment, and so has no bearing on a window that begins later. */
    public <R extends Record> Router inWindow(Class<R> type, Consumer<R> consumer) {
        return add(Decoder.eventName(type), event -> {
            if (window.contains(event)) {
                consumer.accept(Decoder.decode(type, event));
            }
        });
    }

    /** For events so many that the consumer decodes only some. */
    public <R extends Record> Router onDemand(Class<R> type, Consumer<Supplier<R>> consumer) {
        return add(Decoder.eventName(type), event -> consumer.accept(() -> Decoder.decode(type, event)));
    }

    /** For an event of which only the presence matters. */
    public Router onAny(String eventName, Runnable action) {
        return add(eventName, event -> action.run());
    }

    /** The names of the events that are wanted. */
    public Set<String> types() {
        return Collections.unmodifiableSet(routes.keySet());
    }

    /** Returns whether the event was wanted. */
    public boolean accept(Event event) {
        Consumer<Event> route = routes.get(event.type());
        if (route != null) {
            route.accept(event);
        }
        return route != null;
    }

    private Router add(String eventName, Consumer<Event> route) {
        routes.merge(eventName, route, Consumer::andThen);
        return this;
    }
}
