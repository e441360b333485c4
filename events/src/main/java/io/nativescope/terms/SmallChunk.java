package io.nativescope.terms;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A chunk of a flight recording that holds one event, for what JFR itself cannot be made to write. A file of chunks is a
 * recording, so it can be appended to any.
 */
public final class SmallChunk {
    private static final int HEADER_BYTES = 68;
    private static final int START_NANOS = 32;
    private static final int DURATION_NANOS = 40;
    private static final int STRING_IN_UTF8 = 3;

    // The ids of types, far from those of a JVM's own.
    private static final long LONG = 1L << 40;
    private static final long STRING = LONG + 1;
    private static final long TIMESTAMP = LONG + 2;
    private static final long LABEL = LONG + 3;

    /** A node of the chunk's description of its types. {@code attributes} are names and values in turn. */
    private record Element(String name, List<Object> attributes, List<Element> children) {}

    private final List<String> strings = new ArrayList<>();

    private SmallChunk() {}

    /** Each field is a {@code String}, a {@code Long} or an {@code Instant}, and they keep their order. */
    public static byte[] of(String type, String label, Map<String, Object> fields) {
        long id = LABEL + 1 + (type.hashCode() & 0xFFFF);
        ByteArrayOutputStream event = new ByteArrayOutputStream();
        write(event, id, 0L);
        fields.values().forEach(value -> write(event, value instanceof Instant time ? time.toEpochMilli() : value));
        ByteArrayOutputStream constants = new ByteArrayOutputStream();
        write(constants, 1L, 0L, 0L, 0L, 0L, 0L);
        byte[][] parts = {sized(event), sized(constants), sized(new SmallChunk().metadata(id, type, label, fields))};

        int size = HEADER_BYTES + parts[0].length + parts[1].length + parts[2].length;
        return ByteBuffer.allocate(size)
                .put("FLR\0".getBytes(StandardCharsets.US_ASCII))
                .putShort((short) 2)
                .putShort((short) 0)
                .putLong(size)
                .putLong(HEADER_BYTES + parts[0].length)
                .putLong(size - parts[2].length)
                // Its start, its duration, its first tick, the ticks in a second, and that numbers are compressed.
                .putLong(0)
                .putLong(1)
                .putLong(0)
                .putLong(1_000_000_000)
                .putInt(1)
                .put(parts[0])
                .put(parts[1])
                .put(parts[2])
                .array();
    }

    /** Appends a chunk to a file of finished ones. It begins when the last of those ends, or now if there is none. */
    public static void append(byte[] chunk, FileChannel file) throws IOException {
        long end = System.currentTimeMillis() * 1_000_000;
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        for (long at = 0;
                file.read(header.clear(), at) == HEADER_BYTES;
                at += Math.max(HEADER_BYTES, header.getLong(8))) {
            end = header.getLong(START_NANOS) + header.getLong(DURATION_NANOS);
        }
        long size = file.size();
        ByteBuffer bytes = ByteBuffer.wrap(chunk.clone()).putLong(START_NANOS, end);
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes, size + bytes.position());
            }
        } catch (IOException e) {
            file.truncate(size);
            throw e;
        }
    }

    private ByteArrayOutputStream metadata(long id, String type, String label, Map<String, Object> fields) {
        List<Element> described = new ArrayList<>(
                List.of(annotation(LABEL, label), field("startTime", LONG, annotation(TIMESTAMP, "TICKS"))));
        fields.forEach((name, value) -> described.add(
                value instanceof Instant
                        ? field(name, LONG, annotation(TIMESTAMP, "MILLISECONDS_SINCE_EPOCH"))
                        : field(name, value instanceof String ? STRING : LONG)));
        List<Element> types = List.of(
                new Element("class", List.of("name", "long", "id", LONG), List.of()),
                new Element("class", List.of("name", "java.lang.String", "id", STRING), List.of()),
                annotationType("jdk.jfr.Timestamp", TIMESTAMP),
                annotationType("jdk.jfr.Label", LABEL),
                new Element("class", List.of("name", type, "superType", "jdk.jfr.Event", "id", id), described));
        ByteArrayOutputStream tree = new ByteArrayOutputStream();
        write(
                tree,
                new Element(
                        "root",
                        List.of(),
                        List.of(
                                new Element("metadata", List.of(), types),
                                new Element("region", List.of("locale", "en", "gmtOffset", 0), List.of()))));

        ByteArrayOutputStream metadata = new ByteArrayOutputStream();
        // Readers take a description for the last chunk's if it has the same id.
        write(metadata, 0L, 0L, 0L, id, (long) strings.size());
        write(metadata, strings.toArray());
        metadata.writeBytes(tree.toByteArray());
        return metadata;
    }

    private static Element annotationType(String name, long id) {
        return new Element(
                "class",
                List.of("name", name, "superType", "java.lang.annotation.Annotation", "id", id),
                List.of(field("value", STRING)));
    }

    private static Element annotation(long type, String value) {
        return new Element("annotation", List.of("class", type, "value", value), List.of());
    }

    private static Element field(String name, long type, Element... annotations) {
        return new Element("field", List.of("name", name, "class", type), List.of(annotations));
    }

    private void write(ByteArrayOutputStream out, Element element) {
        write(out, index(element.name()), element.attributes().size() / 2L);
        element.attributes().forEach(word -> write(out, index(word.toString())));
        write(out, (long) element.children().size());
        element.children().forEach(child -> write(out, child));
    }

    private long index(String string) {
        if (!strings.contains(string)) {
            strings.add(string);
        }
        return strings.indexOf(string);
    }

    /** A number takes seven bits in each byte, the lowest first. Every number here is below 2^56. */
    private static void write(ByteArrayOutputStream out, Object... values) {
        for (Object value : values) {
            if (value instanceof String text) {
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                write(out, (long) STRING_IN_UTF8, (long) bytes.length);
                out.writeBytes(bytes);
                continue;
            }
            long rest = (Long) value & (1L << 56) - 1;
            for (; rest > 0x7F; rest >>>= 7) {
                out.write((int) rest | 0x80);
            }
            out.write((int) rest);
        }
    }

    /** An event begins with its size, which is padded to four bytes so that it can count itself. */
    private static byte[] sized(ByteArrayOutputStream event) {
        int size = event.size() + 4;
        return ByteBuffer.allocate(size)
                .put((byte) (size | 0x80))
                .put((byte) (size >> 7 | 0x80))
                .put((byte) (size >> 14 | 0x80))
                .put((byte) (size >> 21))
                .put(event.toByteArray())
                .array();
    }
}
