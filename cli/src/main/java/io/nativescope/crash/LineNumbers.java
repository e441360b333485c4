package io.nativescope.crash;

import io.nativescope.terms.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds the lines of a crash log's Java frames, which name only a method and a bytecode, in the program's class files. */
public final class LineNumbers implements AutoCloseable {
    /** Test runners hide their class path in a jar that they delete, but run in the module's folder. */
    private static final List<String> USUAL_FOLDERS = List.of(
            "target/classes",
            "target/test-classes",
            "build/classes/java/main",
            "build/classes/java/test",
            "build/classes/kotlin/main",
            "build/classes/kotlin/test");

    private final URLClassLoader files;
    private final String mainJar;
    private final Set<String> own = new HashSet<>();

    /** Relative entries of the class path start at {@code folder}. No class is loaded. */
    public LineNumbers(List<String> classPath, Path folder) {
        List<URL> places = Stream.concat(classPath.stream(), USUAL_FOLDERS.stream())
                .flatMap(entry -> url(folder, entry).stream())
                .toList();
        files = new URLClassLoader(places.toArray(URL[]::new), null);
        mainJar = classPath.size() == 1
                ? url(folder, classPath.get(0)).map(jar -> "jar:" + jar).orElse("\0")
                : "\0";
    }

    private static Optional<URL> url(Path folder, String entry) {
        try {
            return Optional.of(folder.resolve(entry).toUri().toURL());
        } catch (InvalidPathException | MalformedURLException e) {
            return Optional.empty();
        }
    }

    /** Returns the frames, with lines where they can be told, and without the agent's wrappers of native methods. */
    public List<Frame> resolve(List<CrashLog.Call> calls) {
        List<Frame> frames = new ArrayList<>();
        for (CrashLog.Call call : calls) {
            Frame frame = call.frame();
            Frame inner = frames.isEmpty() ? null : frames.get(frames.size() - 1);
            String method = frame.method().replace(Frame.WRAPPED_NATIVE, "");
            Frame found = new MethodReader(call, inner).read();
            boolean isWrapper = inner != null
                    && inner.line() == Frame.NATIVE
                    && inner.type().equals(frame.type())
                    && inner.method().equals(method)
                    && found.line() <= 0;
            if (!isWrapper) {
                frames.add(new Frame(found.type(), method, found.file(), found.line()));
            }
        }
        return frames;
    }

    /** Whether a frame that has been resolved is from a class folder or the main jar. */
    public boolean isOwn(Frame frame) {
        return own.contains(frame.type());
    }

    @Override
    public void close() throws IOException {
        files.close();
    }

    /** A class may have been woven or rebuilt since, so an index counts only if the call there is the one that was made. */
    private final class MethodReader extends ClassVisitor {
        private final CrashLog.Call call;
        private final Frame inner;
        private final Set<Integer> linesOfTheCall = new HashSet<>();
        private String file;
        private boolean isNative;
        private int index;
        private int line;
        private int lineAtIndex;

        MethodReader(CrashLog.Call call, Frame inner) {
            super(Opcodes.ASM9);
            this.call = call;
            this.inner = inner;
        }

        Frame read() {
            Frame frame = call.frame();
            URL place = files.findResource(frame.type().replace('.', '/') + ".class");
            if (place != null
                    && (place.getProtocol().equals("file") || place.toString().startsWith(mainJar))) {
                own.add(frame.type());
            }
            if (place == null || call.descriptor().isEmpty() || frame.line() == Frame.NATIVE) {
                return frame;
            }
            try (InputStream in = files.getResourceAsStream(frame.type().replace('.', '/') + ".class")) {
                new ClassReader(in) {
                    @Override
                    protected void readBytecodeInstructionOffset(int offset) {
                        index = offset;
                    }
                }.accept(this, ClassReader.SKIP_FRAMES);
            } catch (IOException | RuntimeException notAClassThatCanBeRead) {
                return frame;
            }
            int found = lineAtIndex > 0
                    ? lineAtIndex
                    : linesOfTheCall.size() == 1 ? linesOfTheCall.iterator().next() : 0;
            return isNative
                    ? new Frame(frame.type(), frame.method(), null, Frame.NATIVE)
                    : new Frame(frame.type(), frame.method(), file != null ? file : frame.file(), found);
        }

        @Override
        public void visitSource(String source, String debug) {
            file = source;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
            if (!name.equals(call.frame().method()) || !descriptor.equals(call.descriptor())) {
                return null;
            }
            isNative = (access & Opcodes.ACC_NATIVE) != 0;
            return new MethodVisitor(api) {
                @Override
                public void visitLineNumber(int number, Label start) {
                    line = number;
                }

                @Override
                public void visitMethodInsn(int opcode, String owner, String callee, String type, boolean isInterface) {
                    boolean fits = inner != null && callee.equals(inner.method());
                    if (fits) {
                        linesOfTheCall.add(line);
                    }
                    // A call through an interface or a method handle may have gone through frames that are left out.
                    if (index == call.index() && (fits || inner == null || isInterface || inner.isJdk())) {
                        lineAtIndex = line;
                    }
                }
            };
        }
    }
}
