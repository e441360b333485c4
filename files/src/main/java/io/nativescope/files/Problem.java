package io.nativescope.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Why a file, or part of one, could not be read. */
public record Problem(String file, String cause) {
    public static Problem of(Object file, IOException e) {
        String cause = e instanceof NoSuchFileException
                ? "no such file or folder"
                : e instanceof AccessDeniedException
                        ? "permission denied"
                        : e instanceof java.nio.file.FileAlreadyExistsException
                                ? e.getMessage() + " is not a folder"
                                : e instanceof EOFException ? "it is cut off" : String.valueOf(e.getMessage());
        return new Problem(file.toString(), cause);
    }

    @Override
    public String toString() {
        return file + ": " + cause;
    }
}
