import static mpi.MPI.*;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.Intracomm;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.UserFunction;
import mpi.Win;

/** Scenes for two ranks, each named by an argument. */
public class Scenes {
    private static Intracomm world;
    private static int peer;

    private interface Form {
        void complete(Request[] one) throws Exception;
    }

    private interface Poll {
        boolean done() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Init(args);
        world = COMM_WORLD;
        peer = 1 - world.getRank();
        for (String scene : args) {
            Scenes.class.getDeclaredMethod(scene).invoke(null);
        }
        Finalize();
    }

    /** After each form the buffer is changed and reused, which is a race if the form was not understood. */
    static void everyFormOfCompletion() throws Exception {
        List<Form> forms = List.of(
                one -> one[0].waitFor(),
                one -> one[0].waitStatus(),
                one -> until(() -> one[0].test()),
                one -> until(() -> one[0].testStatus() != null),
                Request::waitAny,
                Request::waitAnyStatus,
                Request::waitAll,
                Request::waitAllStatus,
                Request::waitSome,
                Request::waitSomeStatus,
                one -> until(() -> Request.testAny(one) >= 0),
                one -> until(() -> Request.testAnyStatus(one) != null),
                one -> until(() -> Request.testAll(one)),
                one -> until(() -> Request.testAllStatus(one) != null),
                one -> until(() -> Request.testSome(one).length > 0),
                one -> until(() -> Request.testSomeStatus(one).length > 0));
        ByteBuffer in = newByteBuffer(8);
        ByteBuffer out = newByteBuffer(8);
        Prequest[] both = {world.recvInit(in, 8, BYTE, peer, 1), world.sendInit(out, 8, BYTE, peer, 1)};
        for (Form form : forms) {
            Prequest.startAll(both);
            form.complete(new Request[] {both[0]});
            form.complete(new Request[] {both[1]});
            out.put(0, (byte) (out.get(0) + 1));
            Request[] plain = {world.iRecv(in, 8, BYTE, peer, 2), world.iSend(out, 8, BYTE, peer, 2)};
            form.complete(new Request[] {plain[0]});
            form.complete(new Request[] {plain[1]});
        }
        both[0].free();
        both[1].free();
        Request unwanted = world.iRecv(in, 8, BYTE, peer, 3);
        unwanted.cancel();
        unwanted.waitFor();
        world.iSend(newByteBuffer(8), 8, BYTE, PROC_NULL, 0).free();
    }

    /** Calls every method that returns a request, found by reflection. Each rank is alone in its ring, and so the root. */
    static void everyPost() throws Exception {
        Intracomm ring = COMM_SELF.createCart(new int[] {1}, new boolean[] {true}, false);
        File file = new File(world, "shared.bin", MODE_CREATE | MODE_RDWR);
        // Open MPI never completes a non-blocking read past the end.
        file.writeAtAll(0, newByteBuffer(256), 256, BYTE);
        ByteBuffer exposed = newByteBuffer(64);
        Win window = new Win(exposed, 64, 1, INFO_NULL, world);
        window.lockAll(0);
        List<String> called = new ArrayList<>();
        for (Object owner : List.of(ring, file, window)) {
            Method[] methods = owner.getClass().getMethods();
            java.util.Arrays.sort(methods, java.util.Comparator.comparing(Method::toString));
            for (Method method : methods) {
                if (Request.class.isAssignableFrom(method.getReturnType())
                        && !method.getName().equals("getRequest")
                        && !isForNonRoots(method)) {
                    Request request = (Request) method.invoke(owner, arguments(method));
                    if (request instanceof Prequest persistent) {
                        persistent.start();
                    }
                    request.waitFor();
                    request.free();
                    called.add(method.getName());
                }
            }
        }
        window.unlockAll();
        window.free();
        java.lang.ref.Reference.reachabilityFence(exposed);
        file.close();
        Comm copy = ring.iDup();
        copy.getRequest().waitFor();
        copy.free();
        ring.free();
        Request send = world.iSend(newByteBuffer(1), 1, BYTE, peer, 9);
        Message message = new Message();
        message.mProbe(peer, 9, world);
        Request.waitAll(new Request[] {message.imRecv(newByteBuffer(1), 1, BYTE), send});
        System.out.println("posted " + (called.size() + 3));
    }

    private static boolean isForNonRoots(Method method) {
        return method.getName().matches("i(Gather|Scatter)v") && method.getParameterCount() == 4;
    }

    private static Object[] arguments(Method method) {
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            boolean isCount = i + 1 < types.length && types[i + 1] == Datatype.class;
            arguments[i] = switch (types[i].getSimpleName()) {
                case "Buffer" -> newByteBuffer(64);
                case "Datatype" -> INT;
                case "Datatype[]" -> new Datatype[] {INT, INT};
                case "Op" -> SUM;
                case "int[]" -> new int[2];
                case "long" -> Long.valueOf(0);
                default -> Integer.valueOf(isCount && !method.getName().endsWith("v") ? 1 : 0);
            };
        }
        if (method.getName().matches(".*([sS]end|[rR]ecv).*")) {
            arguments[3] = PROC_NULL;
        }

        return arguments;
    }

    static void handles() throws Exception {
        world.getGroup(); // group
        Datatype.createContiguous(2, INT); // datatype
        new Info(); // info
        Op used = new Op(new Idle(), true); // op
        world.allReduce(new int[1], 1, INT, used);
        world.clone(); // comm
        world.getGroup().free();
        Info freed = new Info();
        freed.clone().free();
        freed.free();
    }

    private static final class Idle extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) {}
    }

    /** None of these is the program's to free. */
    static void keptByTheLibrary() throws Exception {
        attachBuffer(new byte[4096]);
        ByteBuffer pair = newByteBuffer(8);
        mpi.Int2.Data data = int2.getData(pair);
        data.putValue(peer);
        world.allReduce(pair, 1, INT2, MINLOC);
        mpi.Group all = world.getGroup();
        mpi.Group.difference(all, all);
        all.free();
        new Op(new Idle(), true);
    }

    static void buffersThatNothingKeeps() throws Exception {
        Win window = new Win(newByteBuffer(64), 64, 1, INFO_NULL, world); // window
        int[] counts = {8};
        int[] at = {0};
        Request gather = COMM_SELF.iGatherv(newByteBuffer(8), 8, BYTE, newByteBuffer(8), counts, at, BYTE, 0); // both
        world.iSend(newByteBuffer(8), 8, BYTE, peer, 5).free(); // freed
        System.gc();
        window.fence(0);
        world.recv(new byte[8], 8, BYTE, peer, 5);
        gather.waitFor();
        window.free();
    }

    /** The same, but each buffer is let go only when MPI is done with it. */
    static void buffersThatDieInTime() throws Exception {
        ByteBuffer exposed = newByteBuffer(64);
        Win window = new Win(INFO_NULL, world);
        window.attach(exposed, 64);
        window.detach(exposed);
        exposed = newByteBuffer(8);
        world.iSend(exposed, 8, BYTE, peer, 5).free();
        world.recv(new byte[8], 8, BYTE, peer, 5);
        world.barrier();
        java.lang.ref.Reference.reachabilityFence(exposed);
        exposed = null;
        System.gc();
        window.fence(0);
        window.free();
    }

    static void races() throws Exception {
        DoubleBuffer matrix = newDoubleBuffer(100);
        DoubleBuffer out = newDoubleBuffer(100);
        Datatype column = Datatype.createVector(10, 1, 10, DOUBLE);
        column.commit();
        Request[] requests = {
            world.iRecv(slice(matrix, 0), 1, column, peer, 0),
            world.iRecv(slice(matrix, 1), 1, column, peer, 1),
            world.iRecv(slice(matrix, 2), 8, DOUBLE, peer, 2),
            world.iRecv(slice(matrix, 89), 2, DOUBLE, peer, 3), // overlap
            world.iSend(slice(out, 0), 1, column, peer, 0),
            world.iSend(slice(out, 0), 10, DOUBLE, peer, 1),
            world.iSend(slice(out, 21), 8, DOUBLE, peer, 2), // changed
            world.iSend(slice(out, 0), 2, DOUBLE, peer, 3)
        };
        out.clear().put(28, 1).put(29, 1).put(11, 1);
        Request.waitAll(requests);
        column.free();
    }

    static void persistentLoop() throws Exception {
        loop(false);
    }

    /** Before Open MPI 1.10, a request did not hold its buffer. */
    static void historicLoop() throws Exception {
        loop(true);
    }

    private static void loop(boolean historic) throws Exception {
        Prequest[] receives = new Prequest[3];
        for (int i = 0; i < receives.length; i++) {
            receives[i] = world.recvInit(newByteBuffer(64), 64, BYTE, peer, i); // persistent
            Field buffer = Request.class.getDeclaredField("recvBuf");
            buffer.setAccessible(true);
            buffer.set(receives[i], historic ? null : buffer.get(receives[i]));
        }
        Prequest.startAll(receives);
        for (int step = 0; step < 30; step++) {
            if (step == 10) {
                System.gc();
            }
            world.send(new byte[64], 64, BYTE, peer, step % receives.length);
            int index = -1;
            while (index < 0) {
                index = Request.testAny(receives);
            }
            receives[index].start();
        }
        for (Prequest receive : receives) {
            receive.cancel();
            receive.waitFor();
            receive.free();
        }
    }

    static void hang() throws Exception {
        Request receive = world.iRecv(newByteBuffer(8), 8, BYTE, peer, 40 + peer); // stalled
        System.out.println("waiting");
        receive.waitFor();
    }

    private static void until(Poll poll) throws Exception {
        while (!poll.done()) {
            Thread.yield();
        }
    }
}
