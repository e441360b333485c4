import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;

/** Reads the agent's MXBeans, having first chosen its own log manager as application servers do. */
public class Beans {
    public static class Logs extends java.util.logging.LogManager {}

    public static void main(String[] args) throws Exception {
        System.setProperty("java.util.logging.manager", Logs.class.getName());
        List<Object> kept = new ArrayList<>(List.of(ByteBuffer.allocateDirect(123_457)));
        for (int i = 0; i < 37; i++) {
            kept.add(new Deflater());
        }
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName handles = new ObjectName("io.nativescope:type=Handles");
        ObjectName memory = new ObjectName("io.nativescope:type=Memory");
        System.out.println(map(server.getAttribute(handles, "LiveHandles")).get("zip.deflater"));
        System.out.println(map(server.getAttribute(handles, "LiveBytes")).get("nio.direct-buffer") >= 123_457);
        System.out.println(map(server.getAttribute(memory, "Parts")).get("malloc") > 1 << 20);
        System.out.println(
                java.util.logging.LogManager.getLogManager().getClass().getName());
        java.lang.ref.Reference.reachabilityFence(kept);
    }

    private static Map<Object, Long> map(Object table) {
        Map<Object, Long> map = new HashMap<>();
        for (Object row : ((TabularData) table).values()) {
            map.put(((CompositeData) row).get("key"), (Long) ((CompositeData) row).get("value"));
        }
        return map;
    }
}
