package io.nativescope.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.terms.Liveness;
import io.nativescope.terms.ReadMe;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Deletes the oldest recordings of earlier JVMs while a folder's recordings take more than {@code keep}. */
final class OldRecordings {
    private static final int SECONDS_BETWEEN_LOOKS = 60;
    private static final Pattern SIGNED = Pattern.compile("(.+?)[0-9a-z]{6}(-tag-[\\w.]*)?\\.jfr");
    /** A JVM that has no lock to show that it runs is taken for dead after this long without a write. */
    private static final long SILENCE_MILLIS = TimeUnit.HOURS.toMillis(24);

    private static final Pattern CHUNK = Pattern.compile("\\d{4}(_\\d\\d){5}(_\\d+)?\\.jfr");
    private static final Set<String> BESIDE_CHUNKS = Set.of(ReadMe.FILE, ReadMe.ABORT_LOG, ReadMe.LAST_CHUNK);

    /** @param parts the files that the agent wrote, and then the folders, in the order in which they can be deleted */
    private record Found(File folder, List<File> parts, long bytes, long lastWrite, boolean isFinished) {}

    private final File out;
    private final long keep;
    private final long start;
    private int seconds;

    /** What has been written since {@code start} is of the same job as this JVM, and stays. */
    OldRecordings(Path out, long keep, long start) {
        this.out = out.toFile();
        this.keep = keep;
        this.start = start;
    }

    /** Puts a checksum of a name before its tag. No name that a user gives a file has that, however alike it looks. */
    static String signed(String name, String tag) {
        CRC32 sum = new CRC32();
        sum.update((name + tag).getBytes(UTF_8));
        return name + Long.toString(sum.getValue() >> 2 | 1L << 30, Character.MAX_RADIX) + tag;
    }

    /** Call once a second. */
    void review() {
        if (keep < Long.MAX_VALUE && seconds++ % SECONDS_BETWEEN_LOOKS == 0) {
            try {
                trim();
            } catch (SecurityException denied) {
                // Then they stay.
            }
        }
    }

    private void trim() {
        List<Found> all = new ArrayList<>();
        for (File file : entries(out)) {
            Matcher parts = SIGNED.matcher(file.getName());
            String name = parts.matches() ? signed(parts.group(1), Objects.toString(parts.group(2), "")) : null;
            if (name != null && file.getName().equals(name + ".jfr") && isPlainFile(file)) {
                all.add(find(file, new File(out, name)));
            }
        }
        long excess = all.stream().mapToLong(Found::bytes).sum() - keep;
        List<Found> ended = excess <= 0
                ? List.of()
                : all.stream()
                        .filter(found -> found.lastWrite() < start && hasEnded(found))
                        .sorted(Comparator.comparingLong(Found::lastWrite))
                        .toList();
        // The newest tells why the program was started again.
        for (int i = 0; i < ended.size() - 1 && excess > 0; i++) {
            ended.get(i).parts().forEach(File::delete);
            excess -= ended.get(i).bytes();
        }
    }

    private boolean hasEnded(Found found) {
        return switch (Liveness.of(found.folder().toPath().resolve(ReadMe.FILE))) {
            case RUNNING -> false;
            case DEAD -> true;
            case UNKNOWN -> found.isFinished() || found.lastWrite() < start - SILENCE_MILLIS;
        };
    }

    private static Found find(File file, File folder) {
        List<File> files = new ArrayList<>();
        List<File> folders = new ArrayList<>();
        for (File entry : isPlainFolder(folder) ? entries(folder) : List.<File>of()) {
            if (CHUNK.matcher(entry.getName()).matches() || BESIDE_CHUNKS.contains(entry.getName())) {
                files.add(entry);
            } else if (isPlainFolder(entry)) {
                entries(entry).stream()
                        .filter(chunk -> CHUNK.matcher(chunk.getName()).matches())
                        .forEach(files::add);
                folders.add(entry);
            }
        }
        files.add(file);
        long bytes = files.stream().mapToLong(File::length).sum();
        long lastWrite = files.stream().mapToLong(File::lastModified).max().orElseThrow();
        files.addAll(folders);
        if (isPlainFolder(folder)) {
            files.add(folder);
        }
        return new Found(folder, files, bytes, lastWrite, file.length() > 0 && !new File(folder, ReadMe.FILE).exists());
    }

    private static List<File> entries(File folder) {
        File[] entries = folder.listFiles();
        return entries == null ? List.of() : List.of(entries);
    }

    private static boolean isPlainFile(File file) {
        return Files.isRegularFile(file.toPath(), LinkOption.NOFOLLOW_LINKS);
    }

    private static boolean isPlainFolder(File file) {
        return Files.isDirectory(file.toPath(), LinkOption.NOFOLLOW_LINKS);
    }
}
