package org.hdfgroup.javahdf5;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** A few of the real library's functions, with the names and signatures that HDF5 2's build has jextract give them. */
@SuppressWarnings("restricted")
public final class hdf5_h {
    public static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup("libhdf5_serial.so.103", Arena.global());

    private hdf5_h() {}

    public static int H5open() {
        return (int) call("H5open", FunctionDescriptor.of(JAVA_INT));
    }

    public static long H5Pcreate(long type) {
        return (long) call("H5Pcreate", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), type);
    }

    public static int H5Pset_fclose_degree(long list, int degree) {
        return (int) call("H5Pset_fclose_degree", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT), list, degree);
    }

    public static int H5Pclose(long list) {
        return (int) call("H5Pclose", FunctionDescriptor.of(JAVA_INT, JAVA_LONG), list);
    }

    public static long H5Fcreate(MemorySegment name, int flags, long creation, long access) {
        return (long) call(
                "H5Fcreate",
                FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_LONG, JAVA_LONG),
                name,
                flags,
                creation,
                access);
    }

    public static int H5Fclose(long file) {
        return (int) call("H5Fclose", FunctionDescriptor.of(JAVA_INT, JAVA_LONG), file);
    }

    public static long H5Gopen2(long place, MemorySegment name, long access) {
        return (long)
                call("H5Gopen2", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG), place, name, access);
    }

    public static long H5Screate(int type) {
        return (long) call("H5Screate", FunctionDescriptor.of(JAVA_LONG, JAVA_INT), type);
    }

    public static int H5Sclose(long space) {
        return (int) call("H5Sclose", FunctionDescriptor.of(JAVA_INT, JAVA_LONG), space);
    }

    public static int H5Iis_valid(long id) {
        return (int) call("H5Iis_valid", FunctionDescriptor.of(JAVA_INT, JAVA_LONG), id);
    }

    private static Object call(String name, FunctionDescriptor signature, Object... arguments) {
        try {
            return Linker.nativeLinker()
                    .downcallHandle(LIBRARY.findOrThrow(name), signature)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
