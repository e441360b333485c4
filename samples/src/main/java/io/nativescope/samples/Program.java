package io.nativescope.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A program of one Java file, and perhaps a C or C++ file of the same name, compiled against real libraries. Maven cannot do
 * it, because several of the libraries are not on Maven Central, and one program runs on several releases.
 */
public record Program(Path source, Path classes, List<Library> libraries) {
    private static final List<String> FOLDERS =
            List.of("samples/src/programs", "samples/src/test/programs", "benchmarks/src/programs");
    private static final String DEBIAN_LIBRARIES =
            "/usr/lib/x86_64-linux-gnu/jni:/usr/lib/x86_64-linux-gnu:/usr/lib/jni";
    private static final Map<String, Program> BUILT = new ConcurrentHashMap<>();

    /** Finds and builds a program such as {@code hdf5/AppendLeak}. */
    public static Program of(String name, Library... libraries) {
        return BUILT.computeIfAbsent(name + Arrays.toString(libraries), key -> {
            Path source = FOLDERS.stream()
                    .map(folder -> Path.of(folder, name + ".java").toAbsolutePath())
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("there is no program " + name));
            Path classes =
                    Path.of("samples/target/programs", System.getProperty("fork", "main"), key.replaceAll("\\W", "_"));
            Program program = new Program(source, classes.toAbsolutePath(), List.of(libraries));
            program.compileJava();
            program.compileNative("gcc", ".c");
            program.compileNative("g++", ".cpp");
            return program;
        });
    }

    /** The words that start some ranks on this machine alone. */
    public static List<String> mpirun(int ranks) {
        return List.of(
                ("mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo -np " + ranks).split(" "));
    }

    public String mainClass() {
        return source.getFileName().toString().replace(".java", "");
    }

    /** The command that runs it. */
    public List<String> command(Jdk jdk, List<String> flags, String... args) {
        List<String> command = new ArrayList<>();
        if (libraries.contains(Library.HDF5_1_14)) {
            command.addAll(List.of("env", "LD_LIBRARY_PATH=" + Library.HDF5_1_14_FOLDER));
        }
        if (libraries.contains(Library.OPEN_MPI)) {
            // Shared memory and loopback only. A rank that is started alone then needs no daemon either.
            command.addAll(List.of(
                    "env OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=pt2pt OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_ess_singleton_isolated=1"
                            .split(" ")));
        }
        command.addAll(List.of(jdk.tool("java"), "--enable-native-access=ALL-UNNAMED"));
        command.addAll(flags);
        libraries.forEach(library -> command.addAll(library.flags()));
        command.addAll(List.of("-Djava.library.path=" + classes + ':' + DEBIAN_LIBRARIES, "-cp", classPath()));
        command.add(mainClass());
        command.addAll(List.of(args));
        return command;
    }

    /** Compiles its C file for another platform, which is named as in {@code aarch64-linux-musl}, into a file of a folder. */
    public void crossCompile(String target, Path folder, String file) {
        Path tools = Path.of("target/tools").toAbsolutePath();
        List<String> command = new ArrayList<>(
                target.contains("windows")
                        ? List.of(tools + "/mingw/usr/bin/x86_64-w64-mingw32-gcc-win32")
                        : List.of(tools + "/zig/bin/zig", "cc", "-target", target));
        command.addAll(List.of("-O2 -funwind-tables -Wall -Wextra -Werror -shared -fPIC".split(" ")));
        command.addAll(target.startsWith("aarch64-linux-gnu") ? List.of("-mbranch-protection=standard") : List.of());
        command.addAll(List.of(
                "-I" + Path.of("recorder-agent/src/main/c/os").toAbsolutePath(),
                "-I" + Jdk.CURRENT.home().resolve("include")));
        command.addAll(List.of(source.resolveSibling(mainClass() + ".c").toString(), "-o", file));
        Child.start(folder, command).succeed();
    }

    private String classPath() {
        return Stream.concat(
                        Stream.of(classes), libraries.stream().flatMap(library -> library.installedJars().stream()))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private void compileJava() {
        // The libraries' own manifests and class files are not ours to lint.
        String lint = "-Xlint:all,-path,-classfile";
        String shared = source.getParent().resolveSibling("shared").toString();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        boolean needsNewest = source.getParent().endsWith("jdk25");
        String[] args = {
            "--release",
            needsNewest ? "25" : "17",
            lint,
            "-Werror",
            "-proc:none",
            "-g",
            "-cp",
            classPath(),
            "-sourcepath",
            shared,
            "-d",
            classes.toString(),
            source.toString()
        };
        if (needsNewest) {
            Child.start(
                            Path.of("samples/target"),
                            Stream.concat(Stream.of(Jdk.newest().tool("javac")), Stream.of(args))
                                    .toList())
                    .succeed();
        } else if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, args) != 0) {
            throw new IllegalStateException(errors.toString(UTF_8));
        }
    }

    private void compileNative(String compiler, String extension) {
        Path c = source.resolveSibling(mainClass() + extension);
        if (Files.exists(c)) {
            Path include = Jdk.CURRENT.home().resolve("include");
            List<String> gcc = new ArrayList<>(
                    List.of((compiler + " -O2 -g -Wall -Wextra -Werror -shared -fPIC -pthread").split(" ")));
            gcc.addAll(List.of("-I" + include, "-I" + include.resolve("linux"), c.toString()));
            gcc.addAll(List.of("-o", "lib" + mainClass() + ".so"));
            Child.start(classes, gcc).succeed();
        }
    }
}
