import java.io.File;
import java.nio.file.Path;
import java.util.Objects;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/**
 * Deletes the folder "build", as {@code mvn clean} would, and goes on to make a recording of its own. With an argument, it
 * puts a file in the folder's place, so that nobody can make that again.
 */
public class Cleanup {
    public static void main(String[] args) throws Exception {
        File build = new File("build");
        // Whatever is writing in the folder may add a file at any moment.
        do {
            delete(build);
        } while (args.length > 0 ? !build.createNewFile() : build.exists());
        try (Recording own = new Recording()) {
            own.enable("jdk.OSInformation");
            own.start();
            own.stop();
            own.dump(Path.of("own.jfr"));
        }
        System.out.println(RecordingFile.readAllEvents(Path.of("own.jfr")).stream()
                .anyMatch(event -> event.getEventType().getName().equals("jdk.OSInformation")));
        Thread.sleep(1500);
    }

    private static void delete(File file) {
        for (File child : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
            delete(child);
        }
        file.delete();
    }
}
