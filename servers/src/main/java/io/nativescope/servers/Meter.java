package io.nativescope.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Measures what one JVM and its recording take. */
final class Meter {
    /** {@code cores} is from the second half of the time, since the first has the start-up. */
    record Usage(double cores, double peakResidentMb, double recordedMbPerHour) {}

    private record Sample(Instant time, Duration cpu) {}

    private static final double MB = 1 << 20;
    private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    private final ProcessHandle process;
    private final Path recordings;
    private final Instant start;
    private final List<Sample> samples = new ArrayList<>();

    /** JFR deletes old chunks, so the size of the folder would tell too little. */
    private final Map<File, Long> chunkSizes = new HashMap<>();

    private long peakResident;

    Meter(ProcessHandle process, Path recordings) {
        this.process = process;
        this.recordings = recordings;
        start = process.info().startInstant().orElseGet(Instant::now);
    }

    /** Call it often, so that no chunk comes and goes unseen. */
    void sample() {
        Instant now = Instant.now();
        if (!samples.isEmpty()
                && now.isBefore(samples.get(samples.size() - 1).time().plusSeconds(2))) {
            return;
        }
        process.info().totalCpuDuration().ifPresent(cpu -> samples.add(new Sample(now, cpu)));
        measureChunks(recordings.toFile());
        peakResident = Math.max(peakResident, readPeakResident());
    }

    private void measureChunks(File file) {
        File[] entries = file.listFiles();
        if (entries != null) {
            Stream.of(entries).forEach(this::measureChunks);
        } else if (file.getName().endsWith(".jfr")) {
            chunkSizes.merge(file, file.length(), Math::max);
        }
    }

    /** Returns 0 once the process has ended. */
    private long readPeakResident() {
        try {
            Matcher peak = PEAK_RESIDENT.matcher(Files.readString(Path.of("/proc/" + process.pid(), "status")));
            return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
        } catch (IOException e) {
            return 0;
        }
    }

    Usage usage() throws IOException {
        long recorded = chunkSizes.values().stream().mapToLong(Long::longValue).sum();
        if (recorded == 0 || samples.isEmpty()) {
            throw new IOException("nothing was recorded in " + recordings);
        }
        Sample middle = samples.get((samples.size() - 1) / 2);
        Sample last = samples.get(samples.size() - 1);
        double cpuMillis = last.cpu().minus(middle.cpu()).toMillis();
        double hours = Duration.between(start, last.time()).toMillis() / (double) TimeUnit.HOURS.toMillis(1);
        return new Usage(
                cpuMillis
                        / Math.max(
                                1, Duration.between(middle.time(), last.time()).toMillis()),
                peakResident / MB,
                recorded / MB / hours);
    }
}
