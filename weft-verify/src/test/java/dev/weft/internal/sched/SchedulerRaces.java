package dev.weft.internal.sched;

import static dev.weft.verify.Checks.inParallel;
import static dev.weft.verify.Checks.require;
import static dev.weft.verify.Checks.shared;

import static java.util.Map.entry;

import dev.weft.internal.sched.Rig.Token;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Races inside the scheduler, for the model checker. A sleeper that is never woken shows as a hang. */
public final class SchedulerRaces {
    public static final Map<String, Runnable> ALL =
            Map.ofEntries(
                    entry("pushWhileThiefCopies", SchedulerRaces::pushWhileThiefCopies),
                    entry("overflowAndSteal", SchedulerRaces::overflowAndSteal),
                    entry("twoThieves", SchedulerRaces::twoThieves),
                    entry("runNext", SchedulerRaces::runNext),
                    entry("sleepAndPush", SchedulerRaces::sleepAndPush),
                    entry("sleepAndSubmit", SchedulerRaces::sleepAndSubmit),
                    entry("sleepAndReorder", SchedulerRaces::sleepAndReorder),
                    entry("retakeAndPush", SchedulerRaces::retakeAndPush),
                    entry("retakeAndReturn", SchedulerRaces::retakeAndReturn),
                    entry("resizeAndStart", SchedulerRaces::resizeAndStart),
                    entry("handOverAndReturn", SchedulerRaces::handOverAndReturn),
                    entry("removeTwice", SchedulerRaces::removeTwice));

    /** One M's queues, with four slots a ring, and a thief's. */
    private static final class Queues {
        final SharedQueue global = new SharedQueue(null);
        final LocalQueues owner = new LocalQueues(4, global, global, global);
        final LocalQueues thief = new LocalQueues(4, global, global, global);
        final Work[] taken = new Work[2];

        void add(int from, int to) {
            for (int number = from; number < to; number++) {
                owner.addFresh(new Token(number));
            }
        }

        void requireEachOnce(int count) {
            owner.spill();
            thief.spill();
            var numbers = new ArrayList<>(Rig.drain(global));
            for (Work work : taken) {
                if (work != null) {
                    numbers.add(((Token) work).number);
                }
            }
            require(numbers.size() == count, "work was lost or doubled");
            for (int number = 0; number < count; number++) {
                require(numbers.contains(number), "work was lost");
            }
            for (Work slot : owner.fresh.snapshot()) {
                require(slot == null, "a slot keeps a stale reference");
            }
        }
    }

    private SchedulerRaces() {}

    private static void pushWhileThiefCopies() {
        var ring = shared(new RunQueue(1));
        Work[] stolen = new Work[1];
        Work first = new Token(0);
        Work second = new Token(1);
        ring.push(first);
        inParallel(() -> ring.stealHalf(stolen), () -> ring.push(second));
        require(stolen[0] == first, "a slot was written while a thief held it");
    }

    private static void overflowAndSteal() {
        var queues = shared(new Queues());
        queues.add(0, 4);
        inParallel(
                () -> {
                    queues.add(4, 6);
                    queues.taken[0] = queues.owner.poll();
                },
                () -> queues.thief.stealFrom(queues.owner));
        queues.requireEachOnce(6);
    }

    private static void twoThieves() {
        var queues = shared(new Queues());
        queues.add(0, 4);
        inParallel(
                () -> queues.thief.stealFrom(queues.owner),
                () -> queues.owner.fresh.stealHalf(queues.taken),
                () -> queues.add(4, 5));
        queues.requireEachOnce(5);
    }

    private static void runNext() {
        var queues = shared(new Queues());
        queues.owner.add(new Token(0), Placement.NEXT);
        inParallel(
                () -> {
                    queues.owner.add(new Token(1), Placement.NEXT);
                    queues.taken[0] = queues.owner.takeNext();
                },
                () -> queues.taken[1] = queues.owner.takeNext());
        queues.requireEachOnce(2);
    }

    /** A strand is removed by two threads at once, and again when another has taken its slot. */
    private static void removeTwice() {
        Engine engine = new Rig(1).engine;
        Registry registry = engine.registry;
        var ended = shared(new Strand(engine, new Token(0), true));
        var next = new Strand(engine, new Token(1), true);
        registry.add(null, ended);
        inParallel(() -> Registry.remove(ended), () -> Registry.remove(ended));
        registry.add(null, next);
        require(next.slot == ended.slot, "the slot was not freed");
        Registry.remove(ended);
        require(next.chunk.slots[next.slot] == next, "the next strand lost its slot");
    }

    private static void sleepAndPush() {
        var rig = new Rig(2);
        M pusher = rig.runningM();
        sleepDuring(rig, () -> pusher.ready(new Token(0), Placement.LAST));
    }

    private static void sleepAndSubmit() {
        var rig = new Rig(1);
        sleepDuring(rig, () -> rig.engine.submit(new Token(0), Placement.LAST));
    }

    /** Putting children in the order of their birth hides them for a moment. */
    private static void sleepAndReorder() {
        var rig = new Rig(2);
        M parent = rig.runningM();
        parent.queues.addFresh(new Token(0));
        parent.queues.addFresh(new Token(1));
        sleepDuring(rig, parent::nextUnstarted);
    }

    /** A spinner that has found nothing goes to sleep while work turns up. It must come back with a P. */
    private static void sleepDuring(Rig rig, Runnable push) {
        M sleeper = rig.runningM();
        rig.engine.pool.startSpinning(sleeper);
        inParallel(() -> sleeper.bed.sleep(sleeper, 0, false), push);
        require(sleeper.p != null, "the sleeper has no P");
    }

    private static void retakeAndPush() {
        var rig = new Rig(1);
        M m = rig.runningM();
        inParallel(
                () -> {
                    m.ready(new Token(0), Placement.NEXT);
                    m.spawn(new Token(1));
                },
                () -> rig.engine.retake(m, new Work[2]));
        List<Integer> shared = Rig.drain(rig.engine.global);
        require(shared.equals(List.of(0, 1)) || shared.equals(List.of(1, 0)), "work stayed with an M without a P");
        require(rig.engine.pool.isThreadWanted(), "no M was asked for");
    }

    private static void retakeAndReturn() {
        var rig = new Rig(1);
        M returning = rig.runningM();
        M other = rig.detachedM();
        IdlePool pool = rig.engine.pool;
        inParallel(
                () -> {
                    rig.engine.detach(returning);
                    pool.rejoin(returning);
                },
                () -> rig.engine.retake(returning, new Work[2]),
                () -> pool.rejoin(other));
        requirePaired(rig, returning, other);
    }

    /** The monitor makes a new M the wanted spinner while its P is being stopped. */
    private static void resizeAndStart() {
        var rig = new Rig(2);
        IdlePool pool = rig.engine.pool;
        M busy = rig.runningM();
        M starting = rig.detachedM();
        pool.signalShared();
        inParallel(
                () -> {
                    if (pool.enlist(starting)) {
                        pool.exited(starting);
                    }
                },
                () -> rig.engine.setProcs(1));
        rig.engine.detach(busy);
        rig.engine.submit(new Token(0), Placement.LAST);
        require(pool.isThreadWanted(), "an M that never started counts as a spinner");
    }

    /** A locked M is handed a P while it takes one itself, unlocks and ends. */
    private static void handOverAndReturn() {
        var rig = new Rig(2);
        IdlePool pool = rig.engine.pool;
        M giver = rig.runningM();
        M locked = rig.detachedM();
        locked.reserved = new Strand(rig.engine, new Token(0), true);
        inParallel(
                () -> pool.transfer(giver, locked),
                () -> {
                    pool.rejoin(locked);
                    locked.reserved = null;
                    pool.exited(locked);
                });
        require(locked.p == null, "an M that has ended holds a P");
        requirePaired(rig, giver, locked);
    }

    private static void requirePaired(Rig rig, M first, M second) {
        int held = 0;
        for (P p : rig.engine.pool.procs()) {
            require(p.m == null || p.m.p == p, "a P names an M that does not hold it");
            held += p.m == null ? 0 : 1;
        }
        require(held == (first.p == null ? 0 : 1) + (second.p == null ? 0 : 1), "two Ms share a P");
        require(held + rig.engine.pool.idleCount() == rig.engine.procs(), "a P is lost, or idle while held");
    }
}
