package io.nativescope.jmc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.IExecutableExtension;
import org.eclipse.core.runtime.IExecutableExtensionFactory;
import org.eclipse.core.runtime.RegistryFactory;
import org.eclipse.core.runtime.Status;
import org.openjdk.jmc.common.IState;
import org.openjdk.jmc.common.util.StateToolkit;
import org.xml.sax.SAXException;

/**
 * Draws a page with Mission Control's generic factory, from the layout that this jar holds.
 *
 * <p>Mission Control saves each page's layout in the workspace and prefers that copy. One look at a recording without a
 * page's events would hide its columns for good, and an upgraded page would be ignored. So every layout on its way into
 * the generic page is swapped for ours. That takes proxies, because the UI's interfaces are in no Maven repository.
 */
public final class PageFactory implements IExecutableExtension, IExecutableExtensionFactory {
    private static final String POINT = "org.openjdk.jmc.flightrecorder.ui.datapage";
    private static final String GENERIC = "org.openjdk.jmc.flightrecorder.ui.itemhandler";

    /** The recorded fields that come nearest to those that {@link PageEvents} adds. */
    private static final Map<String, String> RECORDED_INSTEAD = Map.of(
            "\"place\\b", "\"site",
            "SUMliveAtEnd", "SUMleftOpen",
            "SUMbytesAtEnd", "MAXbytes",
            "LongSection\\|", "ArrayPin|",
            " description=\"[^\"]*",
                    " description=\"This release of Mission Control does not let nativescope add stacks and findings to its pages. Automated Analysis has them.");

    private String xml;
    private IState layout;

    @Override
    public void setInitializationData(IConfigurationElement element, String attribute, Object page) {
        try (InputStream in = PageFactory.class.getResourceAsStream("/pages/" + page + ".xml")) {
            use(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void use(String page) {
        try {
            xml = page;
            layout = StateToolkit.fromXMLString(page);
        } catch (SAXException e) {
            throw new IllegalStateException("the plugin's jar is damaged", e);
        }
    }

    @Override
    public Object create() throws CoreException {
        IConfigurationElement generic = Stream.of(RegistryFactory.getRegistry().getConfigurationElementsFor(POINT))
                .filter(element -> GENERIC.equals(element.getAttribute("id")))
                .findFirst()
                .orElseThrow(() -> new CoreException(Status.error("this Mission Control has no generic page")));
        return withOurLayout(generic.createExecutableExtension("class"), "IDataPageFactory");
    }

    Object withOurLayout(Object target, String interfaceName) {
        Class<?> type = Stream.<Class<?>>iterate(target.getClass(), Objects::nonNull, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getInterfaces()))
                .filter(each -> each.getSimpleName().equals(interfaceName))
                .findFirst()
                .orElse(null);
        if (type == null) {
            return target;
        }
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (method.getName().equals("equals")) {
                return proxy == args[0];
            }
            Class<?>[] parameters = method.getParameterTypes();
            for (int i = 0; i < parameters.length; i++) {
                args[i] = swap(args[i], parameters[i]);
            }
            try {
                return swap(method.invoke(target, args), method.getReturnType());
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    private Object swap(Object value, Class<?> type) {
        return switch (type.getSimpleName()) {
            case "IState" -> layout;
            case "IPageDefinition" -> withOurLayout(value, type.getSimpleName());
            case "IDisplayablePage" -> withOurLayout(onItsFirstTab(value), type.getSimpleName());
            case "StreamModel" -> withPageEvents(value);
            default -> value;
        };
    }

    /** The generic page reads its layout's tab, and then goes back to the list. */
    private Object onItsFirstTab(Object page) {
        try {
            PageModel.field(page, "tabFolderIndex")
                    .setInt(page, StateToolkit.readInt(layout.getChild("listAndChart"), "selectedSubTab", 0));
        } catch (ReflectiveOperationException | RuntimeException otherRelease) {
            // It opens on the list.
        }
        return page;
    }

    /** Where Mission Control's internals are not as expected, the page shows the events as they were recorded. */
    private Object withPageEvents(Object model) {
        try {
            return PageModel.withPageEvents(model);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherRelease) {
            System.getLogger(PageFactory.class.getName())
                    .log(System.Logger.Level.WARNING, "nativescope's pages have no stacks", otherRelease);
            RECORDED_INSTEAD.forEach((added, recorded) -> use(xml.replaceAll(added, recorded)));
            return model;
        }
    }
}
