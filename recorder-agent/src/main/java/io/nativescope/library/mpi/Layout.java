package io.nativescope.library.mpi;

import io.nativescope.bridge.Mpi;
import io.nativescope.isolation.JdkInternals;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Which bytes one element of a datatype covers. Finding out takes only local MPI calls, which neither progress nor block.
 *
 * @param runs pairs of start and end offsets, in order; empty if the type is too large or reaches below its buffer
 */
record Layout(long size, long extent, long[] runs) {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_RUNS = 1 << 16;

    private static final Map<Object, Layout> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    static Layout of(Object datatype) {
        Layout layout = KNOWN.get(datatype);
        if (layout == null) {
            layout = JdkInternals.reflect(() -> measure(datatype));
            KNOWN.put(datatype, layout);
        }
        return layout;
    }

    /** The runs of {@code count} elements from an address on, or the first of them if there are very many. */
    long[] runs(long address, long count) {
        if (runs.length == 2 && runs[1] - runs[0] == extent) {
            return new long[] {address + runs[0], address + runs[0] + count * extent};
        }
        List<long[]> all = new ArrayList<>();
        for (long element = 0; element < count && runs.length > 0 && all.size() < MAX_RUNS; element++) {
            for (int i = 0; i < runs.length; i += 2) {
                all.add(new long[] {address + element * extent + runs[i], address + element * extent + runs[i + 1]});
            }
        }
        // A resized type's elements interleave.
        all.sort(Comparator.comparingLong(run -> run[0]));
        long[] flat = new long[2 * all.size()];
        for (int i = 0; i < all.size(); i++) {
            System.arraycopy(all.get(i), 0, flat, 2 * i, 2);
        }
        return flat;
    }

    /** The binding's public getters round to whole base elements, so this asks the natives behind them. */
    private static Layout measure(Object datatype) throws ReflectiveOperationException {
        long handle = ((Mpi.Handle) datatype).nativescopeHandle();
        int[] bounds = new int[2];
        int[] trueBounds = new int[2];
        int size = (int) declared(datatype, "getSize", long.class).invoke(datatype, handle);
        declared(datatype, "getLbExtent", long.class, int[].class).invoke(datatype, handle, bounds);
        declared(datatype, "getTrueLbExtent", long.class, int[].class).invoke(datatype, handle, trueBounds);
        long end = (long) trueBounds[0] + trueBounds[1];
        if (size <= 0 || trueBounds[0] < 0 || size > trueBounds[1]) {
            return new Layout(size, bounds[1], new long[0]);
        }
        if (size == trueBounds[1]) {
            return new Layout(size, bounds[1], new long[] {trueBounds[0], end});
        }
        return new Layout(size, bounds[1], end > MAX_BYTES ? new long[0] : trace(datatype, size, (int) end));
    }

    /** Unpacks ones into a buffer of zeros, and sees where they land. */
    private static long[] trace(Object datatype, int size, int end) throws ReflectiveOperationException {
        byte[] ones = new byte[size];
        Arrays.fill(ones, (byte) 1);
        ByteBuffer canvas = ByteBuffer.allocateDirect(end + 1);
        Object self = Class.forName("mpi.MPI", false, datatype.getClass().getClassLoader())
                .getField("COMM_SELF")
                .get(null);
        self.getClass()
                .getMethod("unpack", byte[].class, int.class, Object.class, int.class, datatype.getClass())
                .invoke(self, ones, 0, canvas, 1, datatype);
        long[] edges = new long[2 * Math.min(size, end / 2 + 1)];
        int count = 0;
        for (int at = 0; at <= end; at++) {
            if (canvas.get(at) != (at == 0 ? 0 : canvas.get(at - 1))) {
                edges[count++] = at;
            }
        }
        return Arrays.copyOf(edges, count);
    }

    private static Method declared(Object datatype, String name, Class<?>... parameters) throws NoSuchMethodException {
        Method method = datatype.getClass().getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }
}
