package dev.weft.test;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A JUnit test whose body runs in a {@link Simulation}, once for each of many schedules. It stands in place of {@code
 * Test}.
 *
 * {@snippet file = "dev/weft/test/ManualTest.java" region = simulated}
 *
 * <p>The {@code BeforeEach} and {@code AfterEach} methods run inside each schedule. All schedules share one instance of
 * the test class, so make whatever a schedule changes in those methods or in the body, not in a field's initialiser.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Test
@ExtendWith(SimulatedExtension.class)
public @interface Simulated {
    /** How many schedules to try. */
    int schedules() default 100;

    /** If not empty, the only seeds to run: for replaying a failure. */
    long[] seeds() default {};

    /** See {@link Limits#steps}. */
    long steps() default Limits.DEFAULT_STEPS;

    /** See {@link Limits#stall}. */
    long stallSeconds() default Limits.DEFAULT_STALL;
}
