package io.nativescope.recording;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.clibrary.Platform;
import io.nativescope.events.NativescopeEvent;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.terms.Liveness;
import io.nativescope.terms.ReadMe;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** Leaves word of where this JVM's crash log would be. JFR's own events would come too late for a crash in the first second. */
final class CrashLogs {
    private static final String FLAG = "-XX:ErrorFile=";

    private CrashLogs() {}

    /** Writes the note into a folder, which is made if it is missing. Both go when the JVM ends well. */
    static void leaveNote(Path folder, JdkInternals internals) {
        String pid = Long.toString(ProcessHandle.current().pid());
        StringBuilder text = new StringBuilder(ReadMe.ADVICE + '\n')
                .append(ReadMe.JVM + NativescopeEvent.thisJvm() + '\n')
                .append(ReadMe.PID + pid + '\n')
                .append(ReadMe.FOLDER + System.getProperty("user.dir") + '\n');
        for (String place : places(pid, internals)) {
            text.append(ReadMe.CRASH_LOG + new File(place).getAbsolutePath() + '\n');
        }
        File note = new File(folder.toFile(), ReadMe.FILE);
        if (folder.toFile().mkdir()) {
            folder.toFile().deleteOnExit();
        }
        try {
            note.deleteOnExit();
            Liveness.write(note.toPath(), text.toString());
        } catch (IOException | SecurityException e) {
            // A report then finds only a log that it is given, or that lies among the recordings.
        }
    }

    /** A JVM that is attached to again and again must not keep a file open each time. */
    static void releaseNoteAfter(Recording recording, Path folder) {
        FlightRecorder.addListener(new FlightRecorderListener() {
            @Override
            public void recordingStateChanged(Recording changed) {
                if (changed == recording && changed.getState() == RecordingState.CLOSED) {
                    FlightRecorder.removeListener(this);
                    try {
                        Liveness.release(folder.resolve(ReadMe.FILE));
                    } catch (IOException e) {
                        // It is closed all the same.
                    }
                }
            }
        });
    }

    static void watchDeaths(Path folder) {
        if (NativeLibrary.isLoaded() && Platform.CURRENT.isLinux()) {
            logDeathsTo(
                    folder.resolve(ReadMe.ABORT_LOG).toString().getBytes(StandardCharsets.UTF_8),
                    folder.resolve(ReadMe.GONE_LOG).toString().getBytes(StandardCharsets.UTF_8),
                    NativescopeEvent.thisJvm());
        }
    }

    /** In the order in which HotSpot tries them. */
    private static List<String> places(String pid, JdkInternals internals) {
        String name = "hs_err_pid" + pid + ".log";
        String temporary = File.separatorChar == '/' ? "/tmp" : System.getProperty("java.io.tmpdir");
        List<String> places = new ArrayList<>(List.of(name, temporary + File.separator + name));
        for (String argument : internals.jvmArguments()) {
            if (argument.startsWith(FLAG)) {
                places.add(
                        0,
                        argument.substring(FLAG.length())
                                .replace("%%", "\0")
                                .replace("%p", pid)
                                .replace('\0', '%'));
            }
        }
        return places;
    }

    /** Has SIGABRT write a crash log at this path, unless something else handles that signal. A JVM that exits when it is full logs there what ran out. A crash on memory that has lately gone is told at the second path. */
    private static native void logDeathsTo(byte[] path, byte[] ofGoneMemory, long jvm);
}
