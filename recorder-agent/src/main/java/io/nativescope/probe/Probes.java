package io.nativescope.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Finds probe files. */
public final class Probes {
    private static final List<String> BUILT_IN = List.of("hdf5.probe", "mpi.probe");

    private Probes() {}

    public static List<Probe> builtIn() {
        List<Probe> probes = new ArrayList<>();
        for (String name : BUILT_IN) {
            try (InputStream in = Probes.class.getResourceAsStream(name)) {
                probes.add(ProbeParser.parse(name, new String(in.readAllBytes(), UTF_8)));
            } catch (IOException | ProbeException e) {
                throw new IllegalStateException("the agent's jar is damaged", e);
            }
        }
        return probes;
    }
}
