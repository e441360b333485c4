package io.nativescope.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nativescope.analysis.Rules;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.RegistryFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmc.flightrecorder.rules.IRule;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.wiring.BundleWiring;

/** Installs the built plugin in a real Equinox, beside the bundles that Mission Control has. */
class BundleIT {
    private static final Path PLUGIN = Path.of("jmc-plugin/target/nativescope-jmc.jar");
    private static final List<String> ONE_CLASS_OF_EACH_BUNDLE = List.of(
            "org.eclipse.core.runtime.CoreException",
            "org.eclipse.core.runtime.RegistryFactory",
            "org.openjdk.jmc.common.IState",
            "org.openjdk.jmc.flightrecorder.JfrLoaderToolkit",
            "org.openjdk.jmc.flightrecorder.rules.IRule",
            "org.owasp.encoder.Encode",
            "net.jpountz.lz4.LZ4Factory");

    @TempDir
    Path folder;

    private Framework equinox;
    private Bundle plugin;

    @BeforeEach
    void install() throws Exception {
        equinox = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(Map.of(
                        "org.osgi.framework.storage",
                        folder.resolve("storage").toString(),
                        // Eclipse's launcher sets this, and JMC's own bundles rely on it.
                        "osgi.compatibility.bootdelegation",
                        "true"));
        equinox.start();
        BundleContext context = equinox.getBundleContext();
        List<Bundle> bundles = new ArrayList<>();
        for (String name : ONE_CLASS_OF_EACH_BUNDLE) {
            bundles.add(context.installBundle(Class.forName(name)
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toString()));
        }
        bundles.add(context.installBundle(ownerOfThePagesPoint().toUri().toString()));
        plugin = context.installBundle(PLUGIN.toUri().toString());
        bundles.add(plugin);
        for (Bundle bundle : bundles) {
            bundle.start();
        }
    }

    @AfterEach
    void stop() throws Exception {
        equinox.stop();
        equinox.waitForStop(10_000);
    }

    @Test
    void everyRuleLoadsThroughTheBundlesOwnClassLoader() throws Exception {
        ClassLoader loader = plugin.adapt(BundleWiring.class).getClassLoader();
        Class<?> type = plugin.loadClass(IRule.class.getName());
        List<Object> ids = new ArrayList<>();
        for (Object rule : ServiceLoader.load(type, loader)) {
            assertThat(rule.getClass().getClassLoader()).isSameAs(loader);
            ids.add(type.getMethod("getId").invoke(rule));
        }

        assertThat(type).isNotSameAs(IRule.class);
        assertThat(ids)
                .containsExactlyInAnyOrderElementsOf(Rules.ALL.stream()
                        .map(rule -> "nativescope." + rule.id())
                        .toList());
    }

    @Test
    void everyPageGetsItsFactoryFromTheRegistry() throws Exception {
        Object registry = plugin.loadClass(RegistryFactory.class.getName())
                .getMethod("getRegistry")
                .invoke(null);
        Object[] elements = (Object[]) registry.getClass()
                .getMethod("getConfigurationElementsFor", String.class)
                .invoke(registry, "org.openjdk.jmc.flightrecorder.ui.datapage");
        Class<?> element = plugin.loadClass(IConfigurationElement.class.getName());
        int factories = 0;
        for (Object each : elements) {
            if (element.getMethod("getName").invoke(each).equals("factory")) {
                factories++;
                // The last step, to the generic page, needs the UI. By then our class and its layout have loaded.
                assertThatThrownBy(() -> element.getMethod("createExecutableExtension", String.class)
                                .invoke(each, "class"))
                        .hasRootCauseMessage("this Mission Control has no generic page");
            }
        }
        assertThat(factories).isEqualTo(new File("jmc-plugin/src/main/resources/pages").list().length);
    }

    private Path ownerOfThePagesPoint() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
        manifest.getMainAttributes()
                .putValue("Bundle-SymbolicName", "org.openjdk.jmc.flightrecorder.ui;singleton:=true");
        Path jar = folder.resolve("ui.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new JarEntry("plugin.xml"));
            out.write("<?eclipse version='3.4'?><plugin><extension-point id='datapage' name='Pages'/></plugin>"
                    .getBytes(UTF_8));
        }
        return jar;
    }
}
