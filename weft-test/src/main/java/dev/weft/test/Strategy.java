package dev.weft.test;

import org.jspecify.annotations.Nullable;

import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * Every choice that a seed makes. The contender of highest priority takes the next step.
 *
 * <p>Half of all seeds use PCT (Burckhardt et al., 2010): contenders get random priorities, and at a few steps the one
 * that is running drops below all that have not. PCT places those steps within a known length of run, but a seed must
 * replay with nothing learnt from other runs. So here each step is one with probability 2^-j, for a j from 1 to 10 that
 * the seed picks. For a run of k steps, up to 1,024, some j gives between 1/2k and 1/k, which keeps PCT's bound but for
 * a constant. The other seeds draw a new priority after every step, as partial order sampling does, which finds far
 * sooner the bugs that need many switches.
 *
 * <p>Invariant: a priority drawn in one era is below all drawn in earlier ones. An era ends at a yield and after 1,024
 * steps, so a goroutine that polls cannot starve the one that it polls for.
 */
final class Strategy {
    private static final int MAX_EXPONENT = 10;
    private static final int ERA_STEPS = 1 << MAX_EXPONENT;

    private final PriorityQueue<Contender> queue =
            new PriorityQueue<>((first, second) -> Double.compare(second.priority, first.priority));
    private final SplittableRandom random;

    /** One step in this many lowers a priority. */
    private final int odds;

    private long era;
    private int eraSteps;

    Strategy(long seed) {
        random = new SplittableRandom(seed);
        odds = random.nextBoolean() ? 1 : 2 << random.nextInt(MAX_EXPONENT);
    }

    int choose(int bound) {
        return random.nextInt(bound);
    }

    /** Gives a newcomer its first priority. */
    void admit(Contender contender) {
        if (odds == 1 || era > 0) {
            lower(contender);
        } else {
            contender.priority = 1 + random.nextDouble();
        }
    }

    /** Notes a step of the running goroutine. */
    void stepped(Actor running) {
        if (++eraSteps == ERA_STEPS) {
            yielded(running);
        } else if (random.nextInt(odds) == 0) {
            lower(running);
        }
    }

    /** Puts the running goroutine behind all others. */
    void yielded(Actor running) {
        era++;
        eraSteps = 0;
        lower(running);
    }

    void offer(Contender contender) {
        queue.add(contender);
    }

    boolean isOutranked(Actor running) {
        Contender best = queue.peek();
        return best != null && best.priority > running.priority;
    }

    @Nullable Contender take() {
        return queue.poll();
    }

    private void lower(Contender contender) {
        contender.priority = -(era + random.nextDouble());
    }
}
