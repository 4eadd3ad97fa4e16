package dev.weft.internal.sched;

/** Why a goroutine is parked in Weft. */
public enum WaitReason {
    NONE(""),
    CHAN_RECEIVE("chan receive"),
    CHAN_SEND("chan send"),
    SELECT("select"),
    SLEEP("sleep"),
    MUTEX("Mutex.lock"),
    READ_LOCK("RWMutex.readLock"),
    WRITE_LOCK("RWMutex.writeLock"),
    CONDITION("Condition.await"),
    WAIT_GROUP("WaitGroup.await"),
    GROUP("Group.await"),
    GROUP_LIMIT("Group.go"),
    PROMISE("Promise.await"),
    ONCE("Once.run"),
    RUN("Weft.run"),
    IDLE("Simulation.awaitIdle"),
    NETWORK("network");

    private final String words;

    WaitReason(String words) {
        this.words = words;
    }

    /** The reason as dumps show it. */
    public String words() {
        return words;
    }
}
