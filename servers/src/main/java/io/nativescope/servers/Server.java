package io.nativescope.servers;

import java.io.IOException;

/** A real server with an application of ours, in which a leak is planted. */
interface Server {
    String name();

    /** The name of its application's folder in {@code servers/src/apps}. */
    default String app() {
        return name();
    }

    /** The comment that ends the line of its leak. */
    default String mark() {
        return "leak";
    }

    /** Starts the server and its load. */
    void start(Stage stage) throws IOException, InterruptedException;
}
