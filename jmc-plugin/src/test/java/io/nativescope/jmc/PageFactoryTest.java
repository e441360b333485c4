package io.nativescope.jmc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.openjdk.jmc.common.IState;
import org.openjdk.jmc.common.util.StateToolkit;
import org.xml.sax.SAXException;

/** The interfaces here stand in for those of Mission Control's UI, which are known by name. */
class PageFactoryTest {
    public interface IDataPageFactory {
        String getName(IState state);

        IDisplayablePage createPage(IPageDefinition definition);
    }

    public interface IPageWithModel {
        String create(IPageDefinition definition, StreamModel model);
    }

    /** One with nothing of what the plugin expects. */
    public static final class StreamModel {}

    public interface IPageDefinition {
        IState getState();
    }

    public interface IDisplayablePage {
        String display(IState state);
    }

    public static final class Generic implements IDataPageFactory {
        @Override
        public String getName(IState state) {
            return state.getAttribute("name");
        }

        @Override
        public IDisplayablePage createPage(IPageDefinition definition) {
            return state -> getName(definition.getState()) + " and " + getName(state);
        }
    }

    @Test
    void aLayoutFromTheWorkspaceNeverReachesThePage() throws SAXException {
        PageFactory factory = new PageFactory();
        factory.setInitializationData(null, "class", "pinning");
        IDataPageFactory ours = (IDataPageFactory) factory.withOurLayout(new Generic(), "IDataPageFactory");
        IState saved = StateToolkit.fromXMLString("<state name='Old'/>");

        assertThat(ours.getName(saved)).isEqualTo("JNI Pinning");
        assertThat(ours.createPage(() -> saved).display(saved)).isEqualTo("JNI Pinning and JNI Pinning");
        assertThat(ours).isEqualTo(ours);
    }

    /** The stand-ins cannot show this: a page whose file is missing or malformed would fail only when a user opened it. */
    @Test
    void everyFactoryInPluginXmlHasALayoutWithAName() throws IOException {
        String plugin = Files.readString(Path.of("src/main/resources/plugin.xml"));
        List<String> pages = Pattern.compile("PageFactory:(\\w+)")
                .matcher(plugin)
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(pages)
                .hasSameSizeAs(new File("src/main/resources/pages").list())
                .allSatisfy(page -> {
                    PageFactory factory = new PageFactory();
                    factory.setInitializationData(null, "class", page);
                    IDataPageFactory ours = (IDataPageFactory) factory.withOurLayout(new Generic(), "IDataPageFactory");
                    assertThat(ours.getName(null)).isNotBlank();
                });
    }

    @Test
    void whereTheInternalsDifferThePageOpensOnTheRecordedEvents() {
        PageFactory factory = new PageFactory();
        factory.setInitializationData(null, "class", "handles");
        StreamModel model = new StreamModel();
        IPageWithModel generic = (definition, given) -> (given == model) + " "
                + definition.getState().getChild("histogram").getAttribute("groupBy") + ' '
                + definition.getState().getAttribute("description");

        assertThat(((IPageWithModel) factory.withOurLayout(generic, "IPageWithModel")).create(() -> null, model))
                .startsWith("true site This release of Mission Control");
    }
}
