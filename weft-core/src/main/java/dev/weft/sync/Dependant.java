package dev.weft.sync;

import org.jspecify.annotations.Nullable;

/** Something that a context tells when it is done. The links belong to that context's lock. */
abstract class Dependant {
    @Nullable Dependant previous;
    @Nullable Dependant next;

    /** Called once, with no lock held. Returns the list of further dependants to tell, if this has any. */
    abstract @Nullable Dependant notice(Cause cause);
}
