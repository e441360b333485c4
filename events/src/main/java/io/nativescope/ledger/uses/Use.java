package io.nativescope.ledger.uses;

import io.nativescope.ledger.sites.Site;

/** A place at which a handle was used. Equal ones are counted together. */
public interface Use {
    /** The application's class that used it, or an empty string if a library did so for itself. */
    String user();

    /** This may have to read a class file, so no hook may call it. */
    Site site();
}
