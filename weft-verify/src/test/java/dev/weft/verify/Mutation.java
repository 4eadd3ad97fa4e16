package dev.weft.verify;

import static dev.weft.verify.Check.carrier;
import static dev.weft.verify.Check.exhaustion;
import static dev.weft.verify.Check.fault;
import static dev.weft.verify.Check.firstUse;
import static dev.weft.verify.Check.heir;
import static dev.weft.verify.Check.overflow;
import static dev.weft.verify.Check.poller;
import static dev.weft.verify.Check.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Deliberate faults, each with a check that must catch it. A pattern is source text that matches whatever its layout;
 * in {@code a ... b}, the first {@code b} after {@code a} is what is replaced.
 */
enum Mutation {
    PUSH_OVER_THIEF(
            "internal/sched/RunQueue", "boolean push( ... floor(seen)", "head(seen)", model("pushWhileThiefCopies")),
    POP_WITHOUT_CAS(
            "internal/sched/RunQueue",
            "STATE.compareAndSet(this, seen, seen - ONE_TAIL)",
            "(state = seen - ONE_TAIL) != -1",
            model("ringModel")),
    SECOND_THIEF("internal/sched/RunQueue", "&& floor(seen) == head(seen)", "", model("twoThieves")),
    SLOT_NOT_CLEARED("internal/sched/RunQueue", "slots[index] = null;", "", model("overflowAndSteal")),
    RUN_NEXT_NOT_ATOMIC(
            "internal/sched/LocalQueues",
            "RUN_NEXT.getAndSet(this, work);",
            "runNext; runNext = work;",
            model("runNext")),
    NO_LOOK_BEFORE_SLEEP("internal/sched/Bed", "pool.recheck();", "", model("sleepAndPush")),
    NO_SIGNAL_AFTER_SUBMIT(
            "internal/sched/Engine", "void submit( ... pool.signalShared();", "", model("sleepAndSubmit")),
    REORDER_UNANNOUNCED("internal/sched/Turns", "queues.pollHidesWork()", "false", model("sleepAndReorder")),
    NO_SPILL_AFTER_PUSH("internal/sched/M", "void pushed() ... queues.spill();", "", model("retakeAndPush")),
    SPINNER_LEAKED("internal/sched/IdlePool", "return wanted;", "return m.p != null;", model("resizeAndStart")),
    SECOND_P("internal/sched/IdlePool", "m.p != null || attachIdle(m)", "attachIdle(m)", model("handOverAndReturn")),
    P_TO_DEAD_M("internal/sched/IdlePool", "&& to.reserved != null", "", model("handOverAndReturn")),
    CLAIM_WITHOUT_CAS(
            "internal/sched/Parker",
            "OUTCOME.compareAndSet(this, WAITING, how)",
            "outcome == WAITING && (outcome = how) == how",
            model("selectTakesOne")),
    WAIT_ON_CLOSED("chan/impl/Channel", "boolean enqueueSender( ... !closed &&", "", model("sendAndClose")),
    SEND_ON_CLOSED("chan/impl/Channel", "closed || count == capacity", "count == capacity", model("channelModel")),
    OTHERWISE_ON_ONE_LOOK("chan/impl/Selection", "isQuiet(cases) ?", "true ?", model("otherwise")),
    UNLOCK_WAKES_NOBODY("internal/sched/Gate", "void exit( ... wakeHead();", "", model("mutex")),
    TURN_NOT_PASSED_ON(
            "internal/sched/Gate", "boolean wakes = ", "boolean wakes = false && ", model("readersEnterTogether")),
    AWAITED_WITHOUT_CAS(
            "sync/Tally",
            "!STATE.compareAndSet(this, seen, seen | AWAITED)",
            "(state = seen | AWAITED) == 0",
            model("waitGroup")),
    STALE_TICK(
            "time/TimerChannel",
            "deadline <= now && first() != null",
            "first() != null",
            fault("timerFiresAfterReset")),
    WAKE_SKIPPED("chan/impl/Channel", "sender.parker.wake(placement());", "", Check.randomPrograms(60)),
    NEW_M_KEEPS_SPINNING("internal/sched/M", "if (bed.spinning)", "if (false)", fault("newThreadFindsWorkAtOnce")),
    P_LEFT_WITH_UNSTARTED_M("internal/sched/Threads", "engine.pool.exited(m);", "", fault("threadCannotStart")),
    STRAGGLERS_IGNORED("internal/sched/ThreadLock", "awaitStragglers(strand, m);", "", fault("lockWaitsForStaleEntry")),
    HEAP_OPEN_AFTER_CLOSE("internal/sched/Timers", "if (closed)", "if (false)", fault("resizeAfterClose")),
    RUN_SHARES_THREAD("sched/Run", "Strand.keepThread();", "", fault("runKeepsItsThread")),
    PARK_THROWS("internal/sched/Parker", "Jdk.parkPinned(0);", "throw e;", overflow("waitingRecv")),
    FAILURE_NEEDS_MEMORY("internal/sched/Failure", "return NO_MEMORY;", "throw e;", exhaustion("carry")),
    CHANGES_IN_ARRAY(
            "internal/net/SelectorPoller",
            "changed = new LinkedList<>()",
            "changed = new ArrayDeque<>()",
            poller("offer")),
    LEAVERS_IN_ARRAY(
            "internal/net/SelectorPoller",
            "leaving = new LinkedList<>()",
            "leaving = new ArrayDeque<>()",
            poller("leave")),
    RETRY_NEEDS_MEMORY(
            "internal/net/SelectorPoller", "unapplied = endpoint;", "offer(endpoint, false);", poller("register")),
    UNAPPLIED_DISPLACED("internal/net/SelectorPoller", "&& unapplied == null", "", poller("deliver")),
    UNAPPLIED_NOT_DISMISSED("internal/net/SelectorPoller", "all.add(unapplied);", "", poller("close")),
    CALLBACK_UNMOUNTS(
            "internal/sched/Engine", "closing ? awaitHeir()", "closing ? shared()", carrier("batchStaysMounted")),
    HEIR_NOT_PINNED("internal/sched/Engine", "Jdk.runPinned(Engine::shared);", "", carrier("batchStaysMounted")),
    STALE_SOCKET_CALL("internal/sched/M", "inSocketCall = false;", "", carrier("socketCallLeftUnfinished")),
    CHUNK_READ_TWICE(
            "internal/sched/Registry",
            "chunk.slots[strand.slot] = null;",
            "strand.chunk.slots[strand.slot] = null;",
            model("removeTwice")),
    CHUNK_KEPT("internal/sched/Registry", "strand.chunk = null;", "", model("removeTwice")),
    QUEUE_PRELOADS_NOTHING("internal/sched/WaitQueue", "Preload.ensure();", "", exhaustion("noScheduler")),
    ERRAND_DROPPED("sync/Errand", "engine.spawnCallback(this, Placement.LAST);", "", stage("cancel")),
    ERRAND_HASTY("sync/Errand", "Headroom.await();", "", stage("dependants")),
    HEIR_HASTY("internal/sched/Engine", "Headroom.await();", "", heir("callback")),
    ERRAND_REFUSED("sync/Errand", "engine.spawnCallback(this, Placement.LAST);", "Engine.start(this);", heir("future")),
    MEMBER_REFUSED("sync/Group", "startWithoutFail", "start", heir("member")),
    SLEEPER_STRANDED("internal/jdk/Jdk", "move(thread, TIMED_PARKING, UNPARKED) ||", "", carrier("timeoutFails")),
    WAITER_STRANDED("internal/jdk/Jdk", "|| move(thread, TIMED_WAITING, UNBLOCKED)", "", exhaustion("wait")),
    HANDLES_LINKED_ONCE("internal/jdk/Jdk", "CALLS_TO_LINK = 130", "CALLS_TO_LINK = 1", firstUse("handles")),
    YIELD_THROWS("internal/jdk/Jdk", "catch (VirtualMachineError e) {", "finally {", firstUse("handles")),
    WAITS_UNDER_LOCK("internal/sched/Timers", "Engine.heir()", "Headroom.await(); Engine.heir()", exhaustion("reset")),
    PROBE_HASTY("internal/sched/ThreadProbe", "Headroom.exists()", "true", firstUse("halfProbe")),
    STAGE_TRIED_ONCE("sync/Promise", "dependent.perform();", "dependent.attempt();", stage("fail")),
    FUTURE_NOT_REHEARSED("sync/Errand", "future.complete(true);", "", stage("succeed")),
    PROBE_TRIED_ONCE("internal/sched/ThreadProbe", "Jdk.runAside( ... wanted = false;", "", firstUse("probe")),
    DEADLINE_NEEDS_MEMORY("sync/Expiry", "finish(why)", "finish(Cause.deadline())", firstUse("deadline")),
    CAUSE_LOADED_LATE("sync/ContextNode", "Cause.load();", "", firstUse("cancel"));

    private static final Pattern TOKEN = Pattern.compile("\\w+|\\S");

    final Check check;
    private final String file;
    private final String pattern;
    private final String replacement;

    Mutation(String file, String pattern, String replacement, Check check) {
        this.file = file;
        this.pattern = pattern;
        this.replacement = replacement;
        this.check = check;
    }

    private static Check model(String name) {
        return Check.model(2_000, name);
    }

    Path source() {
        return Path.of(System.getProperty("weft.root"), "weft-core/src/main/java/dev/weft", file + ".java");
    }

    /** The source with the fault in it. Fails unless the pattern matches in exactly one place. */
    String apply() throws IOException {
        String text = Files.readString(source());
        int gap = pattern.indexOf(" ... ");
        String before = gap < 0 ? "" : regex(pattern.substring(0, gap)) + ".*?";
        String target = regex(gap < 0 ? pattern : pattern.substring(gap + 5));
        Matcher matcher = Pattern.compile(before + "(" + target + ")", Pattern.DOTALL).matcher(text);
        var matches = matcher.results().toList();
        if (matches.size() != 1) {
            throw new AssertionError(this + " matches " + matches.size() + " places in " + file + ": " + pattern);
        }
        return text.substring(0, matches.getFirst().start(1)) + replacement + text.substring(matches.getFirst().end(1));
    }

    private static String regex(String code) {
        return TOKEN.matcher(code)
                .results()
                .map(token -> Pattern.quote(token.group()))
                .collect(Collectors.joining("\\s*"));
    }
}
