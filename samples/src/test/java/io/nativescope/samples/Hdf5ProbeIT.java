package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the HDF5 probe against the real bindings, so that a new release's functions cannot go unnoticed. */
class Hdf5ProbeIT {
    private static final Pattern ENDS_AN_ID = Pattern.compile("H5[A-Z]*(close|dec_ref|inc_ref|unregister_c).*");

    /** The old binding returns int for everything, so only its name tells that a function yields an id. */
    private static final Pattern OLD_OPENER = Pattern.compile(
            "H5[A-Z](\\w*create|(re)?open|copy$|decode|dereference|register_class|get_(\\w*_plist|space$|type$|super|"
                    + "member_type|native_type|region|file_id|current_stack|elink_fapl|class_parent))\\w*");

    private static final Set<String> OLD_NON_OPENERS =
            Set.of("H5Acopy", "H5Dcopy", "H5Iget_type", "H5Pset_create_intermediate_group", "H5INcreate");

    static Stream<Library> bindings() {
        return Stream.of(HDF5_1_10, HDF5_1_14, JHDF5);
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void everyFunctionThatMayYieldOrEndAnIdIsCoveredOrExcluded(Library library) throws Exception {
        List<String> functions = functions(
                library,
                method -> method.getReturnType() == long.class
                        || ENDS_AN_ID.matcher(method.getName()).matches(),
                library == JHDF5
                        ? List.of("hdf.hdf5lib.H5", "ch.systemsx.cisd.hdf5.hdf5lib.HDFHelper")
                        : List.of("hdf.hdf5lib.H5"));

        assertThat(functions).hasSizeGreaterThan(90).isSubsetOf(namedInProbe());
    }

    @Test
    void soIsEveryOpenerOfTheOldBinding() throws Exception {
        List<String> functions = functions(
                HDF5_1_8,
                method -> method.getReturnType() == int.class
                                && OLD_OPENER.matcher(method.getName()).matches()
                                && !OLD_NON_OPENERS.contains(method.getName())
                        || ENDS_AN_ID.matcher(method.getName()).matches(),
                List.of("ncsa.hdf.hdf5lib.H5"));

        assertThat(functions).hasSizeGreaterThan(50).isSubsetOf(namedInProbe());
    }

    private static Set<String> namedInProbe() throws IOException {
        String probe = Files.readString(Path.of("probes/src/main/resources/io/nativescope/probe/hdf5.probe"));
        return Set.copyOf(List.of(probe.replaceAll("(?m)^(#|advice).*", "").split("\\s+")));
    }

    private static List<String> functions(Library library, Predicate<Method> wanted, List<String> classes)
            throws Exception {
        List<URL> urls = new ArrayList<>();
        for (Path jar : library.installedJars()) {
            urls.add(jar.toUri().toURL());
        }
        List<String> names = new ArrayList<>();
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            for (String type : classes) {
                Stream.of(Class.forName(type, false, loader).getMethods())
                        .filter(method -> method.getName().contains("H5") && wanted.test(method))
                        .forEach(method -> names.add(method.getName()));
            }
        }
        return names;
    }
}
