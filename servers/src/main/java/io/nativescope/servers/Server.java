package io.nativescope.servers;

import java.io.IOException;

/** A real server with an application of ours, in which a leak is planted. */
interface Server {
    /** The name of its application's folder in {@code servers/src/apps}. */
    String name();

    /** Starts the server and its load. */
    void start(Stage stage) throws IOException, InterruptedException;
}
